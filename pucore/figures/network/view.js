// An interactive network with its tools and legend. Needs vis-network and picture.js.

const VIEW_OPTIONS = {
  physics: false,
  layout: { improvedLayout: false },
  interaction: { hover: true, tooltipDelay: 200, selectConnectedEdges: false },
  nodes: {
    borderWidth: 1.5, borderWidthSelected: 3.5, labelHighlightBold: false,
    font: { face: FONT }, margin: { top: 5, bottom: 4, left: 7, right: 7 },
  },
  edges: { width: 1.4, selfReference: { size: 13, angle: 0.4 } },
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// `on` may hold `select(node)`, `expand(node)` and `reset()`. Returns the vis network.
function showNetwork(root, data, on) {
  const canvas = element("div", { className: "canvas" });
  const finder = element("select", { ariaLabel: "Find in this network" }, new Option("Find…", ""));
  const byName = data.nodes.toSorted((a, b) => a.name.localeCompare(b.name));
  finder.append(...byName.map((node) => new Option(node.name, node.id)));
  const tools = element("div", { className: "tools" }, finder);
  const entries = data.legend.map((entry) => element("span", {}, legendSymbol(entry), entry.label));
  root.className = "network";
  root.replaceChildren(tools, canvas, element("div", { className: "legend" }, ...entries));

  const nodes = new vis.DataSet(structuredClone(data.nodes));
  const edges = new vis.DataSet(data.edges.map((edge, id) => ({ ...structuredClone(edge), id })));
  const network = new vis.Network(canvas, { nodes, edges }, VIEW_OPTIONS);
  const nodeWith = (id) => data.nodes.find((node) => node.id === id);
  const fit = () => network.fit({ maxZoomLevel: 1.15 });
  const zoom = (factor) => network.moveTo({ scale: network.getScale() * factor });

  function highlight(id) {
    const chosen = nodeWith(id);
    const near = new Set(chosen ? [id, ...network.getConnectedNodes(id)] : nodes.getIds());
    nodes.update(data.nodes.map(({ id }) => ({ id, opacity: near.has(id) ? 1 : 0.45 })));
    edges.update(data.edges.map(({ from, to, color }, at) => {
      const opacity = !chosen || from === id || to === id ? 1 : 0.15;
      return { id: at, color: { ...color, opacity } };
    }));
    network.selectNodes(chosen ? [id] : []);
    finder.value = chosen ? id : "";
  }

  function select(id) {
    highlight(id);
    on.select?.(nodeWith(id));
  }

  function reset() {
    for (const { id, x, y } of data.nodes) network.moveNode(id, x, y);
    fit();
    select(undefined);
    on.reset?.();
  }

  function save(format) {
    const boxes = Object.fromEntries(data.nodes.map(({ id }) => {
      const { x, y, shape } = network.body.nodes[id];
      return [id, { x, y, width: shape.width, height: shape.height }];
    }));
    savePicture(networkPicture(data, boxes), data.title.replace(/\W+/g, "-").replace(/-$/, ""), format);
  }

  for (const [text, title, onclick] of [
    ["+", "Zoom in, or scroll with Ctrl held", () => zoom(1.3)],
    ["−", "Zoom out", () => zoom(1 / 1.3)],
    ["Fit", "Show the whole network", fit],
    ["Reset view", "Undo dragging, selecting and expanding", reset],
    ["PNG", "Save a picture with its legend", () => save("png")],
    ["SVG", "Save an editable picture with its legend", () => save("svg")],
  ]) tools.append(element("button", { type: "button", title, onclick }, text));

  finder.onchange = () => select(finder.value);
  network.on("click", ({ pointer }) => select(network.getNodeAt(pointer.DOM)));
  network.on("doubleClick", ({ nodes: [id] }) => id !== undefined && on.expand?.(nodeWith(id)));
  network.on("resize", () => setTimeout(() => network.view && fit())); // Unless destroyed by then.
  // A bare wheel scrolls the page, and is not trapped by the network.
  canvas.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), true);
  highlight(data.selected);
  fit();
  return (root.network = network);
}
