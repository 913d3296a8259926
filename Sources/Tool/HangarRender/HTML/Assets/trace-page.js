/**
 * Builds a recording's page, with the worst thing in it selected.
 * @returns {void}
 */
function openTrace() {
  /** @type {(selector: string) => HTMLElement} */
  const part = (selector) => document.querySelector(selector) ?? element("div", {});
  /** @type {Trace} */
  const trace = new Trace(JSON.parse(part("#trace-data").textContent ?? ""));
  /** @type {SelectionPanel} */
  const panel = new SelectionPanel(part(".selection"), trace, (name) => views?.open(name));
  /** @type {Timeline} */
  const timeline = new Timeline(part(".timeline"), trace, (choice) => panel.show(choice));
  /** @type {(item: Item) => void} */
  const visit = (item) => {
    timeline.visit(item);
    timeline.board.focus({ preventScroll: true });
    part("#timeline").scrollIntoView();
  };
  /** @type {?ViewList} */
  const views = trace.data.views.length ? new ViewList(part(".views"), trace, visit) : null;
  new TimelineInput(timeline);
  for (const finding of document.querySelectorAll(".findings li")) {
    /** @type {ViewData | undefined} */
    const view = viewAbout(trace.data.views, finding.getAttribute("data-subject") ?? "");
    if (view) finding.append(button(`Why ${view.name} ran`, () => views?.open(view.name), { class: "link" }));
  }
  /** @type {Item | undefined} */
  const worst = trace.longest("hangs", 1)[0] ?? trace.longest("hitches", 1)[0];
  if (worst) timeline.chooseItem(worst);
  else panel.show({ ...timeline.whole, thread: -1 });
  if (trace.rows.length || trace.data.end > 1) return;
  part(".timeline").replaceChildren(note("Nothing here has a place on a timeline."));
  part(".selection").remove();
}

// The script that all pages share comes later, and this uses it.
document.addEventListener("DOMContentLoaded", openTrace);
