/**
 * @typedef {object} ViewData
 * @property {string} name
 * @property {?string} kind Null, as are the next two, for a view that no timed update names.
 * @property {?number} updates
 * @property {?number} seconds
 * @property {number} long
 * @property {number} unnecessary
 * @property {number} checks
 * @property {CauseNode[]} nodes
 * @property {CauseLink[]} links
 * @property {boolean} isCut
 */

/** The list of views, and the graph and writer's stack of the one that is selected. The list is a single tab stop. */
class ViewList {
  /**
   * @param {HTMLElement} root
   * @param {Trace} trace
   * @param {(item: Item) => void} visit Shows an update in the timeline.
   */
  constructor(root, trace, visit) {
    /** @type {Trace} */
    this.trace = trace;
    /** @type {(item: Item) => void} */
    this.visit = visit;
    /** @type {number} */
    this.selected = 0;
    /** @type {string[]} */
    const header = ["Updates", "Long", ...(trace.data.isOwn ? ["Unnecessary", "Checks"] : []), "Time"];
    /** @type {HTMLElement[]} */
    this.rows = trace.data.views.map((view, place) => this.row(view, place));
    /** @type {HTMLElement} */
    this.list = element(
      "div",
      { class: "table list" },
      element(
        "table",
        { role: "grid", tabindex: "0", "aria-label": "Views" },
        element("thead", {}, element("tr", {}, ...["View", ...header].map((title) => element("th", {}, title)))),
        element("tbody", {}, ...this.rows),
      ),
    );
    /** @type {HTMLElement} */
    this.detail = element("div", {});
    /** @type {HTMLInputElement} */
    this.field = element("input", { type: "search", placeholder: "Filter views", "aria-label": "Filter views" });
    this.field.addEventListener("input", () => this.filter());
    this.list.addEventListener("keydown", (event) => {
      /** @type {number[]} */
      const shown = [...this.rows.keys()].filter((place) => !this.rows[place].hidden);
      /** @type {number | undefined} */
      const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!step) return;
      event.preventDefault();
      this.select(shown[shown.indexOf(this.selected) + step] ?? this.selected);
    });
    root.append(this.rows.length > 8 ? element("div", { class: "tools" }, this.field) : "", this.list, this.detail);
    this.select(Math.max(trace.data.views.findIndex((view) => view.links.length), 0));
  }

  /**
   * @param {ViewData} view
   * @param {number} place
   * @returns {HTMLElement}
   */
  row(view, place) {
    /** @type {boolean} The monitor times every run, so there a view with none had none. */
    const isKnown = view.updates !== null || this.trace.data.isOwn;
    /** @type {string[]} */
    const figures = [view.updates ?? 0, view.long, ...(this.trace.data.isOwn ? [view.unnecessary, view.checks] : [])]
      .map((count) => formatCount(count))
      .concat(formatTime((view.seconds ?? 0) * 1e9));
    /** @type {HTMLElement} */
    const row = element(
      "tr",
      { id: `view-${place}` },
      element(
        "th",
        {},
        element("code", {}, view.name),
        " ",
        element("small", {}, view.kind === "view body" ? "" : view.kind ?? ""),
      ),
      ...figures.map((figure) => element("td", {}, isKnown ? figure : "?")),
    );
    row.addEventListener("click", () => this.select(place));
    return row;
  }

  /** @returns {void} */
  filter() {
    this.trace.data.views.forEach((view, place) => {
      this.rows[place].hidden = !view.name.toLowerCase().includes(this.field.value.toLowerCase());
    });
  }

  /**
   * Selects a view that the list may have filtered out, and takes the focus there.
   * @param {string} name
   * @returns {void}
   */
  open(name) {
    /** @type {number} */
    const place = this.trace.data.views.findIndex((view) => view.name === name);
    if (place < 0) return;
    this.field.value = "";
    this.filter();
    this.select(place);
    this.list.querySelector("table")?.focus({ preventScroll: true });
    this.list.closest("section")?.scrollIntoView();
  }

  /**
   * @param {number} place
   * @returns {void}
   */
  select(place) {
    /** @type {ViewData} */
    const view = this.trace.data.views[(this.selected = place)];
    this.rows.forEach((row, other) => row.setAttribute("aria-selected", String(other === place)));
    this.list.querySelector("table")?.setAttribute("aria-activedescendant", `view-${place}`);
    /** @type {HTMLElement} */
    const row = this.rows[place];
    // Only the list scrolls, and never the page.
    this.list.scrollTop = Math.min(
      Math.max(this.list.scrollTop, row.offsetTop + row.offsetHeight - this.list.clientHeight),
      row.offsetTop - 32,
    );
    /** @type {Item | undefined} */
    const longest = this.trace.longest("updates", 1, (item) => this.trace.title(item) === view.name)[0];
    /** @type {HTMLElement} */
    const heading = element(
      "div",
      { class: "tools" },
      element("h3", {}, `Why ${view.name} ran`),
      longest ? button("Show its longest run", () => this.visit(longest)) : "",
    );
    if (!view.links.length) {
      /** @type {string} */
      const hint = this.trace.data.isOwn ? "" : " The swiftui-causes table has them.";
      return this.detail.replaceChildren(heading, note(`Unknown: no cause of it was recorded.${hint}`));
    }
    /** @type {HTMLElement} */
    const stack = element("div", { class: "writer" });
    /** @type {(node: CauseNode) => void} */
    const choose = (node) => {
      if (node.kind === "view") return this.open(node.name);
      if (node.kind !== "property") return;
      boxes.forEach((box, index) => box.classList.toggle("chosen", view.nodes[index] === node));
      stack.replaceChildren(...this.stack(node));
    };
    /** @type {ReturnType<typeof drawGraph>} */
    const { graph, boxes } = drawGraph(view, this.detail.clientWidth - 36, choose);
    /** @type {string} */
    const caption =
      "Arrows count only what has a part in this view's runs. " +
      "Select a property for its writer's stack, or a view for its own graph." +
      (view.isCut ? " Some chains go on past the last column." : "");
    this.detail.replaceChildren(heading, graph, note(caption), stack);
    // Where it cannot all be seen, it opens at the view's direct causes.
    graph.scrollLeft = boxes[0].offsetLeft - nodeSize.across - boxes[0].offsetWidth;
    view.nodes.filter((node) => node.kind === "property").slice(0, 1).forEach(choose);
  }

  /**
   * @param {CauseNode} node
   * @returns {HTMLElement[]}
   */
  stack(node) {
    /** @type {string[][]} */
    const calls = (this.trace.data.writerStacks[node.stack] ?? []).filter(
      (call, place, all) => String(call) !== String(all[place - 1]),
    );
    /** @type {number} What lies inside the writer is the accessor, Observation and the monitor. */
    const writer = calls.findIndex(([name]) => name === node.writer);
    /** @type {(calls: string[][]) => HTMLElement} */
    const list = (calls) =>
      element(
        "ol",
        {},
        ...calls.map(([name, place]) => element("li", {}, element("code", {}, name), " ", element("small", {}, place))),
      );
    /** @type {string[][]} */
    const shown = calls.slice(Math.max(writer, 0));
    /** @type {string} */
    const which = node.stacks > 1 ? `, the commonest of ${formatCount(node.stacks, "stack")}` : "";
    /** @type {HTMLElement} */
    const outer = element(
      "details",
      { class: "more" },
      element("summary", {}, formatCount(shown.length - 8, "outer frame")),
      list(shown.slice(8)),
    );
    return [
      element("h4", {}, `Where ${node.name} was written${which}`),
      calls.length ? list(shown.slice(0, 8)) : note("Unknown: no stack was recorded."),
      ...(shown.length > 8 ? [outer] : []),
    ];
  }
}

/**
 * @param {ViewData[]} views
 * @param {string} subject
 * @returns {ViewData | undefined} The view of that name, or else the one that the property reached most often.
 */
function viewAbout(views, subject) {
  /** @type {(view: ViewData) => number} */
  const reached = ({ nodes, links }) =>
    links.reduce((sum, link) => sum + (!link.target && nodes[link.source].name === subject ? linkSize(link) : 0), 0);
  return (
    views.find((view) => view.name === subject) ??
    views.filter(reached).sort((left, right) => reached(right) - reached(left))[0]
  );
}
