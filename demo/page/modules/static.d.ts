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
  export function measure(words: string, style: string): number;
  export function shorten(words: string, style: string, room: number): string;
  export function share(value: number): string;
  export function decimal(value: number): string;
  export function save(drawing: SVGSVGElement, title: string, name: string, format: string): Promise<void>;
}
declare module "#static/network_marks.js" {
  import type { Side } from "#modules/widgets/network/run.js";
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
