"""Lines for `encdec translate`: one item per line, as it arrives."""

import bz2
import gzip
import io
import lzma
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from encdec.base.errors import InputError
from encdec.corpus import stream_lines


class Pipe(io.RawIOBase):
    """Gives one chunk per read, and counts the reads."""

    def __init__(self, chunks):
        self.chunks = iter(chunks)
        self.reads = 0

    def read(self, size=-1):
        self.reads += 1
        return next(self.chunks, b"")


def lines_of(data, encoding=None):
    return list(stream_lines(io.BytesIO(data), "input", encoding))


@pytest.mark.parametrize(
    ("data", "lines"),
    [
        (b"", []),
        (b"\xef\xbb\xbf", []),
        (b"\n", [""]),
        (b"a\n\n b \nc", ["a", "", " b ", "c"]),
        (b"a\r\nb\rc\r\n\r\n", ["a", "b c", ""]),
        (b"a\rb\r\rc", ["a", "b", "", "c"]),
        (bz2.compress(b"a\n"), ["a"]),
        (lzma.compress(b"a\n"), ["a"]),
        ("a\u2028b\x0bc\x85d\x0ce\n".encode(), ["a\u2028b\x0bc\x85d\x0ce"]),
        ("10+10\n12×3\na \ufffd b\n".encode(), ["10+10", "12×3", "a \ufffd b"]),
        (gzip.compress(b"a\n") + gzip.compress(b"b\n"), ["a", "b"]),
    ],
)
def test_there_is_one_item_per_line(data, lines):
    assert lines_of(data) == lines


@pytest.mark.parametrize("bad", [b"\x81\x8d", b"b\0d", b"x" * 200_000], ids=len)
def test_a_bad_line_is_reported_in_its_place(bad):
    first, error, last = lines_of(b"the first\n" + bad + b"\nthe last\n")
    assert (first, last) == ("the first", "the last")
    assert isinstance(error, InputError)
    assert str(error).startswith("input, line 2: ")


def test_a_named_encoding_is_used():
    assert lines_of("чай\n".encode("cp1251"), "cp1251") == ["чай"]
    assert lines_of("thé\n".encode("utf-16"), "utf-16") == ["thé"]


@pytest.mark.parametrize(
    ("data", "encoding", "cause"),
    [
        (b"a\n", "klingon", "unknown encoding"),
        (gzip.compress(b"a\n")[:-6], None, "cut short"),
        (b"PK\x03\x04", None, "a zip"),
    ],
    ids=["encoding", "gzip", "zip"],
)
def test_what_spoils_the_whole_stream_is_raised(data, encoding, cause):
    with pytest.raises(InputError, match=cause):
        lines_of(data, encoding)


@pytest.mark.parametrize("first", [b"a\n", b"a\r\n", "a\n".encode("utf-16")])
def test_a_line_is_yielded_without_waiting_for_the_next(first):
    pipe = Pipe([first])
    assert next(stream_lines(pipe, "input")) == "a"
    assert pipe.reads == 1


def test_memory_does_not_grow_with_an_endless_line():
    tracemalloc.start()
    (error,) = stream_lines(Pipe(b"x" * 50_000 for _ in range(200)), "input")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert isinstance(error, InputError)
    assert peak < 2_000_000


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    lines=st.lists(st.text("aé猫🙂 \t\u2028\x85", max_size=6), max_size=5).map(lambda lines: ["thé", *lines]),
    end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    size=st.integers(1, 9),
)
def test_lines_after_the_first_do_not_depend_on_how_the_bytes_arrive(lines, end, encoding, size):
    data, first = "".join(line + end for line in lines).encode(encoding), len(f"thé{end}".encode(encoding))
    pipe = Pipe([data[:first], *(data[start : start + size] for start in range(first, len(data), size))])
    assert list(stream_lines(pipe, "input")) == lines


def test_a_long_start_that_stops_inside_a_character_is_still_utf8():
    data = "un été déjà passé\n".encode() * 500
    assert set(stream_lines(Pipe([data[:4404], data[4404:]]), "input")) == {"un été déjà passé"}
