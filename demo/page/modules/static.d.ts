// What the modules import from the scripts in ../static, which have no types and are not checked themselves.

type MakeWidget = import("#modules/core/widgets.js").MakeWidget;
type WidgetKinds = import("#modules/core/widgets.js").WidgetKinds;

declare module "#static/chart.js" {
  export const plotly: MakeWidget;
  export function savePlot(figure: object, element: HTMLElement, format: string): Promise<unknown>;
}
declare module "#static/guide.js" {
  export const pointer: MakeWidget;
}
declare module "#static/model.js" {
  export const cloud: MakeWidget;
}
declare module "#static/lesson.js" {
  export function lesson(data: unknown, kinds: WidgetKinds): void;
}
declare module "#static/standalone.js" {
  export function standalone(data: unknown, kinds: WidgetKinds): void;
}

declare module "#static/drawing.js" {
  import type { Attributes, Child } from "#modules/core/elements.js";
  export function text(x: number, y: number, css: string, ...words: Child[]): SVGTextElement;
  export function fitted(x: number, y: number, css: string, words: string, font: string, room: number): Element;
  export function squeezed(text: Element, font: string, room: number): Element;
  export function measure(words: string, font: string): number;
  export function wrap(words: string[], font: string, room: number): string[][];
  export function shorten(words: string, style: string, room: number): string;
  export function box(x: number, y: number, width: number, height: number, css: string, more?: Attributes): Element;
  export function point(x: number, y: number): string;
  export function arrow(path: string, x: number, y: number, dx: number, dy: number, css?: string): Element;
  export function straight(x0: number, y0: number, x: number, y: number, css?: string): Element;
  export function grid(values: Float32Array, x: number, y: number, width: number, height: number): { node: Element };
  export function share(value: number): string;
  export function decimal(value: number): string;
  export function save(drawing: SVGSVGElement, title: string, name: string, format: string): Promise<void>;
}
declare module "#static/network_marks.js" {
  import type { Attributes, Child } from "#modules/core/elements.js";
  import type { Choice, Run, Side, Step } from "#modules/widgets/network/run.js";
  /** From a distance along the flow and one across it, to a point. */
  export type Place = (along: number, across: number) => [number, number];
  type Banks = (share: number) => number;
  type Area = [x: number, y: number, width: number, height: number];
  type Veil = { nodes: Element[]; move: (position: number) => void };
  export function span(low: number, high: number): Banks;
  export function between(near: [number, number][], far: [number, number][], xy: Place): string;
  export function river(side: Side, edges: number[], banks: Banks, xy: Place): Element;
  export function mouth(side: Side, stops: (number | Banks)[][], xy: Place): Element[];
  export function veil(side: Side, edges: number[], near: number, far: number, tall?: boolean): Veil;
  export function cell(gates: { update: number; reset: number }, ...area: Area): Child;
  export function chip(step: Step, ...look: [...Area, tall: boolean, font: string]): Child;
  export function rivalAttributes(step: Step, choice: Choice, live: boolean): Attributes;
  export function stepOpener(side: Side, step: Step, area: Area, ...marks: Child[]): Element;
  export function contextOpener(run: Run, area: Area, ...marks: Child[]): Element;
  export function from(position: number, ...marks: Child[]): Element;
  export function heading(x: number, y: number, side: Side, languages: string[]): Element;
  export function riverKey(run: Run): string;
  export const SLIGHT: number;
  /** The initial state's band, and then each word's. */
  export function bands(side: Side): { text: string; share: number }[];
}
declare module "#static/network_cell.js" {
  import type { Run, Step } from "#modules/widgets/network/run.js";
  export function networkCell(
    run: Run,
    step: Step | null,
    width: number,
    follow: (unit: number) => void,
  ): { title: string; body: Element[] };
}
declare module "#static/network_tall.js" {
  import type { Run } from "#modules/widgets/network/run.js";
  import type { Flow } from "#modules/widgets/network/stage.js";
  export function networkTall(run: Run, width: number): Flow;
}
declare module "#static/network_wide.js" {
  import type { Run } from "#modules/widgets/network/run.js";
  import type { Flow } from "#modules/widgets/network/stage.js";
  export function networkWide(run: Run, width: number, spread: boolean): Flow;
}
