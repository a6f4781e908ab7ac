;; y = x times the transpose of W, in WebAssembly SIMD, for int16 rows of x and int8 rows of W, each row with a float32 scale.
;; `npm run kernel` assembles it into kernel.wasm. kernel.py says what the arguments must be.
(module
  (import "env" "memory" (memory 0))
  (func (export "product")
    (param $x i32) (param $x_scales i32) (param $rows i32) (param $x_bytes i32) ;; bytes in one row
    (param $w i32) (param $w_scales i32) (param $outputs i32) (param $w_bytes i32)
    (param $y i32)
    (local $output i32) (local $row i32) (local $at i32) (local $end i32) (local $in i32)
    (local $w2 i32) (local $w3 i32)
    (local $v v128) (local $a v128) (local $b v128) (local $c v128) (local $d v128)
    (local.set $w2 (i32.mul (local.get $w_bytes) (i32.const 2)))
    (local.set $w3 (i32.mul (local.get $w_bytes) (i32.const 3)))

    (loop $four_outputs
      ;; The last four overlap those before them, if the outputs do not divide by four.
      (if (i32.gt_u (i32.add (local.get $output) (i32.const 4)) (local.get $outputs))
        (then (local.set $output (i32.sub (local.get $outputs) (i32.const 4)))))
      (local.set $row (i32.const 0))
      (local.set $at (local.get $x))

      (loop $each_row
        (local.set $a (local.tee $b (local.tee $c (local.tee $d (v128.const i32x4 0 0 0 0)))))
        (local.set $in (i32.add (local.get $w) (i32.mul (local.get $output) (local.get $w_bytes))))
        (local.set $end (i32.add (local.get $at) (local.get $x_bytes)))

        (loop $sixteen_inputs
          (local.set $v (v128.load (local.get $at)))
          (local.set $a (i32x4.add (local.get $a) (i32x4.dot_i16x8_s
            (v128.load8x8_s (local.get $in)) (local.get $v))))
          (local.set $b (i32x4.add (local.get $b) (i32x4.dot_i16x8_s
            (v128.load8x8_s (i32.add (local.get $in) (local.get $w_bytes))) (local.get $v))))
          (local.set $c (i32x4.add (local.get $c) (i32x4.dot_i16x8_s
            (v128.load8x8_s (i32.add (local.get $in) (local.get $w2))) (local.get $v))))
          (local.set $d (i32x4.add (local.get $d) (i32x4.dot_i16x8_s
            (v128.load8x8_s (i32.add (local.get $in) (local.get $w3))) (local.get $v))))
          (local.set $v (v128.load offset=16 (local.get $at)))
          (local.set $a (i32x4.add (local.get $a) (i32x4.dot_i16x8_s
            (v128.load8x8_s offset=8 (local.get $in)) (local.get $v))))
          (local.set $b (i32x4.add (local.get $b) (i32x4.dot_i16x8_s
            (v128.load8x8_s offset=8 (i32.add (local.get $in) (local.get $w_bytes))) (local.get $v))))
          (local.set $c (i32x4.add (local.get $c) (i32x4.dot_i16x8_s
            (v128.load8x8_s offset=8 (i32.add (local.get $in) (local.get $w2))) (local.get $v))))
          (local.set $d (i32x4.add (local.get $d) (i32x4.dot_i16x8_s
            (v128.load8x8_s offset=8 (i32.add (local.get $in) (local.get $w3))) (local.get $v))))
          (local.set $in (i32.add (local.get $in) (i32.const 16)))
          (br_if $sixteen_inputs (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 32))) (local.get $end))))

        ;; Add up each sum's four lanes, as floats, which cannot overflow: first to (a a b b) and (c c d d).
        (local.set $a (f32x4.convert_i32x4_s (local.get $a)))
        (local.set $b (f32x4.convert_i32x4_s (local.get $b)))
        (local.set $c (f32x4.convert_i32x4_s (local.get $c)))
        (local.set $d (f32x4.convert_i32x4_s (local.get $d)))
        (local.set $a (f32x4.add
          (i8x16.shuffle 0 1 2 3 4 5 6 7 16 17 18 19 20 21 22 23 (local.get $a) (local.get $b))
          (i8x16.shuffle 8 9 10 11 12 13 14 15 24 25 26 27 28 29 30 31 (local.get $a) (local.get $b))))
        (local.set $c (f32x4.add
          (i8x16.shuffle 0 1 2 3 4 5 6 7 16 17 18 19 20 21 22 23 (local.get $c) (local.get $d))
          (i8x16.shuffle 8 9 10 11 12 13 14 15 24 25 26 27 28 29 30 31 (local.get $c) (local.get $d))))
        (v128.store
          (i32.add (local.get $y)
            (i32.shl (i32.add (i32.mul (local.get $row) (local.get $outputs)) (local.get $output)) (i32.const 2)))
          (f32x4.mul
            (f32x4.add
              (i8x16.shuffle 0 1 2 3 8 9 10 11 16 17 18 19 24 25 26 27 (local.get $a) (local.get $c))
              (i8x16.shuffle 4 5 6 7 12 13 14 15 20 21 22 23 28 29 30 31 (local.get $a) (local.get $c)))
            (f32x4.mul
              (v128.load (i32.add (local.get $w_scales) (i32.shl (local.get $output) (i32.const 2))))
              (v128.load32_splat (i32.add (local.get $x_scales) (i32.shl (local.get $row) (i32.const 2)))))))
        (br_if $each_row (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 1))) (local.get $rows))))

      (br_if $four_outputs
        (i32.lt_u (local.tee $output (i32.add (local.get $output) (i32.const 4))) (local.get $outputs))))))
