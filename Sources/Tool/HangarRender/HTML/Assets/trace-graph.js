/**
 * CauseGraph.swift says what these mean.
 * @typedef {Record<"column" | "count" | "stack" | "stacks", number> & {kind: string, name: string, writer: ?string}}
 *   CauseNode
 * @typedef {Record<"source" | "target" | "updates" | "unnecessary" | "creations" | "checks" | "writes", number>}
 *   CauseLink
 */

/** @type {Record<"narrowest" | "widest" | "height" | "across" | "down", number>} A node and its gaps, in pixels. */
const nodeSize = { narrowest: 140, widest: 232, height: 68, across: 148, down: 14 };

/**
 * Each column is centred, and ordered by where its neighbours towards the view are, which keeps most links uncrossed.
 * @param {CauseNode[]} nodes
 * @param {CauseLink[]} links
 * @param {number} room The nodes narrow to fit in this width, as far as they can.
 * @returns {{places: {x: number, y: number}[], width: number, height: number, breadth: number}} The last is a node's.
 */
function layOutGraph(nodes, links, room) {
  /** @type {number[]} */
  const columns = [...new Set(nodes.map((node) => node.column))].sort(
    (left, right) => Math.abs(left) - Math.abs(right),
  );
  /** @type {number[][]} */
  const members = columns.map((column) => [...nodes.keys()].filter((node) => nodes[node].column === column));
  /** @type {number} */
  const tallest = Math.max(...members.map((list) => list.length));
  /** @type {number} */
  const share = Math.floor((room + nodeSize.across) / columns.length) - nodeSize.across;
  /** @type {number} */
  const breadth = Math.min(Math.max(share, nodeSize.narrowest), nodeSize.widest);
  /** @type {{x: number, y: number}[]} */
  const places = [];
  columns.forEach((column, index) => {
    /** @type {(node: number) => number} */
    const pull = (node) => {
      /** @type {number[]} */
      const near = links
        .filter((link) => (column < 0 ? link.source : link.target) === node)
        .map((link) => places[column < 0 ? link.target : link.source].y);
      return nodes[node].kind === "rest" ? 1e9 : near.reduce((sum, y) => sum + y, 0) / near.length;
    };
    members[index].sort((left, right) => pull(left) - pull(right)).forEach((node, row) => {
      places[node] = {
        x: (column - Math.min(...columns)) * (breadth + nodeSize.across),
        y: (row + (tallest - members[index].length) / 2) * (nodeSize.height + nodeSize.down),
      };
    });
  });
  return {
    places,
    breadth,
    width: columns.length * (breadth + nodeSize.across) - nodeSize.across,
    height: tallest * (nodeSize.height + nodeSize.down) - nodeSize.down,
  };
}

/**
 * @param {CauseLink} link
 * @returns {number}
 */
function linkSize(link) {
  return link.updates + link.checks + link.writes;
}

/**
 * @param {CauseLink} link
 * @returns {[words: string, kind: string][]}
 */
function linkWords({ updates, unnecessary, creations, checks, writes }) {
  /** @type {[count: number, words: string, kind: string][]} */
  const parts = [
    [updates - creations, formatCount(updates - creations, "update"), ""],
    [unnecessary, `${formatCount(unnecessary)} unnecessary`, "wasted"],
    [creations, formatCount(creations, "creation"), ""],
    [checks, formatCount(checks, "check"), "checked"],
    [writes, formatCount(writes, "write"), ""],
  ];
  return parts.filter(([count]) => count).map(([, words, kind]) => [words, kind]);
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @returns {SVGElement}
 */
function shape(tag, attributes) {
  /** @type {SVGElement} */
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/**
 * A link runs level beside its end that is further from the view, where few others are, and is counted there.
 * @param {ViewData} view
 * @param {ReturnType<typeof layOutGraph>} layout
 * @returns {Element[]}
 */
function drawLinks({ nodes, links }, { places, width, height, breadth }) {
  /** @type {SVGElement} */
  const arrows = shape("svg", { width, height, "aria-hidden": "true" });
  /** @type {Map<number, HTMLElement>} By node. Links that share that end share a label, from the top down. */
  const labels = new Map();
  /** @type {(link: CauseLink) => number} */
  const rank = (link) => places[link.source].y + places[link.target].y;
  for (const link of [...links].sort((left, right) => rank(left) - rank(right))) {
    /** @type {number[]} */
    const [left, right] = [places[link.source].x + breadth, places[link.target].x];
    /** @type {number[]} */
    const [from, to] = [link.source, link.target].map((node) => places[node].y + nodeSize.height / 2);
    /** @type {boolean} */
    const isCause = nodes[link.source].column < 0;
    /** @type {number[]} */
    const [start, end] = isCause ? [left + 98, right - 8] : [left, right - 106];
    /** @type {number} */
    const bend = (start + end) / 2;
    arrows.append(
      shape("path", {
        class: link.checks > link.updates ? "checked" : link.unnecessary * 2 > link.updates ? "wasted" : "",
        d: `M${left} ${from}H${start}C${bend} ${from} ${bend} ${to} ${end} ${to}H${right - 8}`,
        "stroke-width": 1.25 + 2.25 * Math.sqrt(linkSize(link) / Math.max(...links.map(linkSize))),
      }),
      shape("polygon", { points: `${right},${to} ${right - 9},${to - 5} ${right - 9},${to + 5}` }),
    );
    /** @type {string} */
    const style = isCause ? `left:${left + 4}px;top:${from}px` : `right:${width - right + 10}px;top:${to}px`;
    /** @type {HTMLElement} */
    const label = labels.get(isCause ? link.source : link.target) ?? element("p", { class: "count", style });
    labels.set(isCause ? link.source : link.target, label);
    /** @type {HTMLElement[]} */
    const words = linkWords(link).map(([text, kind]) => element("span", { class: kind }, text));
    label.append(element("span", { "aria-hidden": "true" }, ...words));
  }
  return [arrows, ...labels.values()];
}

/**
 * @param {ViewData} view
 * @param {number} room
 * @param {(node: CauseNode) => void} choose
 * @returns {{graph: HTMLElement, boxes: HTMLElement[]}} The boxes are in the order of the nodes.
 */
function drawGraph(view, room, choose) {
  /** @type {ViewData} */
  const { nodes, links } = view;
  /** @type {ReturnType<typeof layOutGraph>} */
  const layout = layOutGraph(nodes, links, room);
  /** @type {ReturnType<typeof layOutGraph>} */
  const { places, width, height, breadth } = layout;
  /** @type {HTMLElement[]} */
  const boxes = nodes.map((node, index) => {
    /** @type {string} */
    const name = node.kind === "rest" ? `${formatCount(node.count)} more` : node.name;
    /** @type {Record<string, string | undefined>} */
    const kinds = {
      action: `Action, ${formatCount(node.count, "time")}`,
      property: `Property, ${formatCount(node.count, "write")}`,
      view: "View",
    };
    /** @type {string[]} The arrows out of it, for those who cannot see them. */
    const effects = links
      .filter((link) => link.source === index)
      .map(
        (link) => [`To ${nodes[link.target].name || "others"}`, ...linkWords(link).map(([words]) => words)].join(", "),
      );
    /** @type {string} */
    const writer = node.writer ? `by ${node.writer}` : "";
    /** @type {(Node | string)[]} A long name breaks after its dots. */
    const parts = name.split(/(?<=\.)/).flatMap((part) => [part, element("wbr", {})]);
    /** @type {HTMLElement} */
    const box = button("", () => choose(node), {
      class: `node ${node.kind}${index ? "" : " own"}`,
      style: `left:${places[index].x}px;top:${places[index].y}px;width:${breadth}px;height:${nodeSize.height}px`,
      title: [name, writer, ...effects].filter(Boolean).join("\n"),
    });
    box.append(element("small", {}, kinds[node.kind] ?? ""), element("b", {}, ...parts), element("small", {}, writer));
    return box;
  });
  /** @type {HTMLElement[]} The tab key goes from cause to effect. */
  const ordered = [...nodes.keys()]
    .sort((left, right) => places[left].x - places[right].x || places[left].y - places[right].y)
    .map((node) => boxes[node]);
  /** @type {HTMLElement} */
  const sheet = element(
    "div",
    { style: `width:${width}px;height:${height}px` },
    ...drawLinks(view, layout),
    ...ordered,
  );
  return { graph: element("div", { class: "graph" }, sheet), boxes };
}
