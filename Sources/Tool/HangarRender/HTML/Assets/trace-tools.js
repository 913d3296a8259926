/**
 * @param {Timeline} timeline
 * @returns {HTMLElement}
 */
function timelineTools(timeline) {
  /** @type {[string, Item[]][]} */
  const worst = [
    ["Longest hangs", timeline.trace.longest("hangs", 10)],
    ["Worst hitches", timeline.trace.longest("hitches", 10)],
    ["Longest updates", timeline.trace.longest("updates", 10)],
  ];
  /** @type {(item: Item) => HTMLElement} */
  const option = (item) => element("option", {}, `${timeline.trace.title(item)} · ${timeline.trace.describe(item)}`);
  /** @type {HTMLSelectElement} */
  const menu = element(
    "select",
    { "aria-label": "Go to" },
    element("option", { disabled: "", selected: "" }, "Go to…"),
  );
  for (const [label, items] of worst) {
    if (items.length) menu.append(element("optgroup", { label }, ...items.map(option)));
  }
  menu.addEventListener("change", () => timeline.visit(worst.flatMap((list) => list[1])[menu.selectedIndex - 1]));
  return element(
    "div",
    { class: "tools" },
    menu.length > 1 ? menu : "",
    button("−", () => timeline.zoom(2), { "aria-label": "Zoom out" }),
    button("+", () => timeline.zoom(0.5), { "aria-label": "Zoom in" }),
    button("Zoom to selection", () => timeline.frame()),
    button("Show all", () => timeline.show(timeline.whole)),
    button("Select what is shown", () => timeline.chooseRange(timeline.shown)),
    timeline.extent,
  );
}

/**
 * @param {Timeline} timeline
 * @returns {HTMLElement}
 */
function timelineLegend(timeline) {
  /** @type {Set<string>} */
  const used = new Set(
    timeline.lanes.flatMap(({ lane }) => lane.strips.map((strip) => `${lane.kind} ${strip.colour}`)),
  );
  /** @type {string[][]} */
  const keys = [
    ["updates", "orange", "Update over 0.5 ms"], ["updates", "red", "Update over 1 ms"],
    ["updates", "wasted", "Unnecessary"], ["updates", "check", "Check"], ["states", "running", "Running"],
    ["states", "starved", "Waiting for a CPU"], ["states", "blocked", "Blocked"],
  ].filter(([kind, colour]) => used.has(`${kind} ${colour}`));
  return element(
    "p",
    { class: "note legend" },
    ...keys.map(
      ([, colour, word]) => element("span", {}, element("i", { style: `background:var(--${colour})` }), word),
    ),
    element("span", {}, element("i", { class: "track" }), "Not recorded"),
    element(
      "span",
      { class: "keys", id: "timeline-keys" },
      "Click or drag selects. Ctrl-scroll or a pinch zooms, and dragging the ruler pans. " +
        "Keys: arrows select, W and S zoom, A and D pan, Enter zooms to the selection, Esc shows all.",
    ),
  );
}

/**
 * @param {string} title
 * @param {() => void} act
 * @param {Record<string, string>} attributes
 * @returns {HTMLButtonElement}
 */
function button(title, act, attributes = {}) {
  /** @type {HTMLButtonElement} */
  const made = element("button", { type: "button", ...attributes }, title);
  made.addEventListener("click", act);
  return made;
}
