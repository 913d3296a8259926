/**
 * Names only ever reach the page through here, as text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, attributes, ...children) {
  /** @type {HTMLElementTagNameMap[Tag]} */
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Draws one flame graph, and answers the pointer and the keyboard. The graph is a single tab stop. */
class FlameView {
  /**
   * @param {HTMLElement} figure
   * @param {string} id Unique on the page.
   * @param {FlameData} data
   */
  constructor(figure, id, data = JSON.parse(figure.querySelector("script")?.textContent ?? "")) {
    /** @type {boolean} */
    const showsBase = data.weights[0] === 0;
    /** @type {string} */
    this.id = id;
    /** @type {FlameTree} */
    this.tree = new FlameTree(data, showsBase && data.difference ? data.difference.weights : data.weights);
    /** @type {number} The frame that fills the width. */
    this.top = 0;
    /** @type {number} */
    this.selected = this.tree.below(0).find((frame) => this.tree.role(frame) === "cause") ?? 0;
    /** @type {number[]} */
    this.matches = [];
    /** @type {Map<number, HTMLElement>} */
    this.boxes = new Map();
    /** @type {HTMLInputElement} */
    this.field = element("input", { type: "search", placeholder: "Search frames", "aria-label": "Search frames" });
    /** @type {HTMLElement} */
    this.found = element("output", {});
    /** @type {HTMLButtonElement} */
    this.reset = element("button", { type: "button" }, "Reset zoom");
    /** @type {HTMLElement} */
    this.graph = element("div", {
      class: "frames",
      role: "tree",
      tabindex: "0",
      "aria-label": figure.getAttribute("aria-label") ?? "",
      "aria-describedby": `${id}-keys`,
    });
    /** @type {HTMLElement} */
    this.status = element("p", { class: "status", "aria-live": "polite" });
    figure.prepend(
      element("div", { class: "tools" }, this.field, this.found, ...this.sideChooser(showsBase), this.reset),
      this.graph,
      this.status,
      this.legend(),
    );
    this.listen();
    this.draw();
    this.graph.scrollTop = (this.boxes.get(this.selected)?.offsetTop ?? 0) - this.graph.clientHeight / 2;
  }

  /**
   * What is gone has no width in the candidate, so either side can set the widths.
   * @param {boolean} showsBase
   * @returns {HTMLElement[]}
   */
  sideChooser(showsBase) {
    /** @type {FlameData} */
    const data = this.tree.data;
    if (!data.difference) return [];
    /** @type {[string, number[]][]} */
    const sides = [[data.difference.candidate, data.weights], [data.difference.base, data.difference.weights]];
    /** @type {HTMLSelectElement} */
    const menu = element("select", {});
    for (const [name, weights] of sides) menu.append(element("option", weights[0] ? {} : { disabled: "" }, name));
    menu.selectedIndex = showsBase ? 1 : 0;
    menu.addEventListener("change", () => {
      this.tree = new FlameTree(data, sides[menu.selectedIndex][1]);
      this.top = this.selected = 0;
      this.search();
    });
    return [element("label", {}, "Widths of ", menu)];
  }

  /** @returns {HTMLElement} */
  legend() {
    /** @type {string[][]} */
    const keys = this.tree.data.difference
      ? [
          ["grown strong", "▲ New or doubled"], ["grown", "▲ More"], ["level", "Within the tolerance"],
          ["shrunk", "▼ Less"], ["shrunk strong", "▼ Gone or halved"],
        ]
      : [["cause", "◆ The cause"], ["app", "App code, in bold"], ["library", "Other code"]];
    /** @type {string} */
    const help = "Arrows move, click or Enter zooms, Esc resets, / searches";
    return element(
      "p",
      { class: "note legend" },
      ...keys
        .filter((key) => key[0] !== "cause" || this.tree.data.roles.includes("cause"))
        .map((key) => element("span", {}, element("i", { class: key[0] }), key[1])),
      element("span", { class: "keys", id: `${this.id}-keys` }, help),
    );
  }

  /** @returns {void} */
  listen() {
    /** @type {(event: Event) => number | undefined} */
    const frameAt = ({ target }) =>
      target instanceof HTMLElement && target.dataset.frame ? Number(target.dataset.frame) : undefined;
    this.graph.addEventListener("click", (event) => {
      /** @type {number | undefined} */
      const frame = frameAt(event);
      if (frame !== undefined) this.zoom(frame);
    });
    this.graph.addEventListener("mousemove", (event) => this.tell(frameAt(event) ?? this.selected));
    this.graph.addEventListener("mouseleave", () => this.tell(this.selected));
    this.graph.addEventListener("keydown", (event) => {
      if (!event.altKey && !event.ctrlKey && !event.metaKey && this.press(event.key)) event.preventDefault();
    });
    this.field.addEventListener("input", () => this.search());
    this.field.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.nextMatch(event.shiftKey);
    });
    this.reset.addEventListener("click", () => {
      // The button is about to be disabled, which would drop the focus.
      this.graph.focus();
      this.zoom(0);
    });
    /** @type {number} */
    let width = this.graph.clientWidth;
    new ResizeObserver(() => {
      if (this.graph.clientWidth === width || this.graph.clientWidth === 0) return;
      width = this.graph.clientWidth;
      requestAnimationFrame(() => this.draw());
    }).observe(this.graph);
  }

  /**
   * @param {string} key
   * @returns {boolean} Whether the key meant something.
   */
  press(key) {
    /** @type {number} */
    const current = this.selected;
    /** @type {(step: number) => number | undefined} */
    const beside = (step) => {
      /** @type {number[]} */
      const row = this.tree.below(this.top).filter((frame) => this.tree.depths[frame] === this.tree.depths[current]);
      return row[row.indexOf(current) + step];
    };
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowUp: () => this.select(Math.max(this.tree.data.parents[current], 0)),
      ArrowDown: () => this.select(this.tree.children[current][0] ?? current),
      ArrowLeft: () => this.select(beside(-1) ?? current),
      ArrowRight: () => this.select(beside(1) ?? current),
      Home: () => this.select(this.top),
      Enter: () => this.zoom(current),
      " ": () => this.zoom(current),
      Escape: () => this.zoom(0, current),
      "/": () => this.field.focus(),
    };
    actions[key]?.();
    return key in actions;
  }

  /**
   * @param {number} top
   * @param {number} selected
   * @returns {void}
   */
  zoom(top, selected = top) {
    this.top = top;
    this.selected = selected;
    this.draw();
  }

  /**
   * Zooms out as far as it takes to have the frame in view.
   * @param {number} frame
   * @returns {void}
   */
  select(frame) {
    /** @type {number[]} */
    const path = [...this.tree.ancestors(frame), frame];
    while (!path.includes(this.top)) this.top = this.tree.data.parents[this.top];
    this.zoom(this.top, frame);
    this.boxes.get(frame)?.scrollIntoView({ block: "nearest" });
  }

  /** @returns {void} */
  search() {
    /** @type {{frames: number[], share: number}} */
    const { frames, share } = this.tree.search(this.field.value);
    /** @type {string} */
    const count = `${frames.length.toLocaleString("en-US")} ${frames.length === 1 ? "match" : "matches"}`;
    this.matches = frames;
    this.found.textContent = !this.field.value ? "" : frames.length ? `${count}, ${formatShare(share)}` : "No match";
    this.draw();
  }

  /**
   * @param {boolean} backwards
   * @returns {void}
   */
  nextMatch(backwards) {
    /** @type {number[]} */
    const order = backwards ? [...this.matches].reverse() : this.matches;
    if (order.length) this.select(order[(order.indexOf(this.selected) + 1) % order.length]);
  }

  /**
   * @param {number} frame
   * @returns {void}
   */
  tell(frame) {
    /** @type {string} */
    const figures = this.tree.describe(frame);
    // A live region is read out each time that it is written.
    if (this.status.textContent === `${this.tree.name(frame)} ${figures}`) return;
    this.status.replaceChildren(element("code", {}, this.tree.name(frame)), " ", element("span", {}, figures));
  }

  /** @returns {void} */
  draw() {
    /** @type {number} */
    const pixels = this.graph.clientWidth / this.tree.widths[this.top];
    /** @type {Set<number>} */
    const matches = new Set(this.matches);
    /** @type {Set<number>} */
    const needed = new Set([...this.tree.ancestors(this.selected), this.selected]);
    /** @type {number[]} */
    const frames = [...this.tree.ancestors(this.top), ...this.tree.below(this.top)].filter(
      (frame) => this.tree.widths[frame] * pixels >= 1 || needed.has(frame) || matches.has(frame),
    );
    /** @type {number} */
    const scrolled = this.graph.scrollTop;
    this.boxes = new Map(frames.map((frame) => [frame, this.box(frame, pixels, matches.has(frame))]));
    /** @type {number} */
    const rows = Math.max(...frames.map((frame) => this.tree.depths[frame] + (this.tree.children[frame][0] ? 2 : 1)));
    /** @type {HTMLElement} */
    const canvas = element("div", { role: "none", style: `--rows:${rows}` });
    canvas.append(...frames.flatMap((frame) => this.filler(frame, pixels)), ...this.boxes.values());
    this.graph.replaceChildren(canvas);
    this.graph.scrollTop = scrolled;
    this.graph.classList.toggle("searching", this.field.value !== "");
    this.graph.setAttribute("aria-activedescendant", `${this.id}-${this.selected}`);
    this.reset.disabled = this.top === 0;
    this.tell(this.selected);
  }

  /**
   * Hatches the callees that are each under a pixel, since a gap there would read as the caller's own time.
   * @param {number} frame
   * @param {number} pixels To a unit of weight.
   * @returns {HTMLElement[]}
   */
  filler(frame, pixels) {
    /** @type {number[]} */
    const hidden = this.tree.children[frame].filter((child) => !this.boxes.has(child));
    if (!hidden.length || this.tree.depths[frame] < this.tree.depths[this.top]) return [];
    /** @type {number} */
    const last = hidden[hidden.length - 1];
    /** @type {number} */
    const width = this.tree.starts[last] + this.tree.widths[last] - this.tree.starts[hidden[0]];
    return width * pixels < 2 ? [] : [element("span", { class: "folded", style: this.place(hidden[0], width) })];
  }

  /**
   * @param {number} frame The box starts where this does.
   * @param {number} width As a weight.
   * @returns {string}
   */
  place(frame, width) {
    /** @type {number} */
    const whole = this.tree.widths[this.top];
    /** @type {number} The callers of the top frame start to its left, and are cut to the graph. */
    const left = Math.max(this.tree.starts[frame] - this.tree.starts[this.top], 0) / whole;
    return `left:${left * 100}%;width:${Math.min(width / whole, 1) * 100}%;--row:${this.tree.depths[frame]}`;
  }

  /**
   * @param {number} frame
   * @param {number} pixels To a unit of weight.
   * @param {boolean} isMatch
   * @returns {HTMLElement}
   */
  box(frame, pixels, isMatch) {
    /** @type {FlameTree} */
    const tree = this.tree;
    /** @type {boolean} */
    const isAbove = tree.depths[frame] < tree.depths[this.top];
    /** @type {ReturnType<FlameTree["change"]>} */
    const change = tree.change(frame);
    /** @type {string} */
    const label = [tree.role(frame) === "cause" ? "◆" : change?.text, tree.name(frame)].filter(Boolean).join(" ");
    /** @type {(string | false | undefined)[]} */
    const classes = [
      tree.role(frame), change?.direction, change?.isStrong && "strong", isAbove && "above", isMatch && "match",
    ];
    return element(
      "div",
      {
        id: `${this.id}-${frame}`,
        class: classes.filter(Boolean).join(" "),
        style: this.place(frame, tree.widths[frame]),
        role: "treeitem",
        "aria-label": label,
        "aria-level": String(tree.depths[frame] + 1),
        "aria-selected": String(frame === this.selected),
        "data-frame": String(frame),
      },
      tree.widths[frame] * pixels >= 20 ? label : "",
    );
  }
}
