const CONTROLS = "button, a, summary";
/** The usual longest pause within a double click. */
const DOUBLE_CLICK_MS = 500;

/**
 * Makes a double click, a double tap, or Enter pressed twice or held, act once on every page.
 *
 * Disabling a busy button is not enough. The answer may arrive between the clicks, and the second
 * may land on whatever has taken the button's place. A control that is meant to be pressed in
 * quick succession says so with `data-repeats`.
 */
export function ignoreRepeatedPresses() {
  let last: { control: Element; at: number } | undefined;
  const listen = <Type extends keyof WindowEventMap>(
    type: Type,
    isRepeat: (event: WindowEventMap[Type], target: Element) => unknown,
  ) =>
    addEventListener(
      type,
      (event) => {
        const { target } = event;
        if (!(target instanceof Element) || !isRepeat(event, target)) return;
        if (target.closest("[data-repeats]") && last?.control.closest("[data-repeats]")) return;
        event.preventDefault();
        event.stopImmediatePropagation();
      },
      { capture: true },
    );

  // Enter in a form's field, and Enter or Space on a button, also arrive as a click.
  listen("click", ({ detail, timeStamp, isTrusted }, target) => {
    const control = target.closest(CONTROLS);
    if (detail > 1 && (control || last)) return true;
    if (control === last?.control && timeStamp - last.at < DOUBLE_CLICK_MS) return true;
    if (isTrusted || control) last = control ? { control, at: timeStamp } : undefined;
  });
  listen("mousedown", ({ detail }) => detail > 1 && last);
  listen("dblclick", () => last);
  listen("keydown", ({ key, repeat }, target) => {
    if (key !== "Enter" && key !== " ") last = undefined;
    return repeat && key === "Enter" && target.closest(`${CONTROLS}, input`);
  });
  listen("input", () => {
    last = undefined;
  });
}
