const widths = new Map<string, number>();
let context: CanvasRenderingContext2D | undefined;

/** The width in pixels of a name in the editor's small type, which is 12px. */
export function textWidth(name: string) {
  let width = widths.get(name);
  if (width === undefined) {
    if (!context) {
      context = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
      context.font = `12px ${getComputedStyle(document.body).fontFamily}`;
    }
    width = Math.ceil(context.measureText(name).width);
    widths.set(name, width);
  }
  return width;
}
