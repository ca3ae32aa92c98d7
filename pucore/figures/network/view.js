// An interactive network with its tools and legend. Needs vis-network, routes.js and picture.js.
// vis-network has the nodes alone, since its links cannot go around them.

const VIEW_OPTIONS = {
  physics: false,
  layout: { improvedLayout: false },
  interaction: { hover: true, tooltipDelay: 200 },
  nodes: {
    borderWidth: 1.5, borderWidthSelected: 3.5, labelHighlightBold: false,
    font: { face: FONT }, margin: { top: 5, bottom: 4, left: 7, right: 7 },
  },
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// `on` may hold `select(node)`, `expand(node)`, `find(id)` and `reset()`. Returns the vis network.
function showNetwork(root, data, on) {
  const canvas = element("div", { className: "canvas" });
  const finder = element("select", { ariaLabel: "Find in this network" }, new Option("Find…", ""));
  const byName = data.nodes.toSorted((a, b) => a.name.localeCompare(b.name));
  finder.append(...byName.map((node) => new Option(node.name, node.id)));
  if (on.find && data.undrawn.length) {
    const options = data.undrawn.map(([id, name]) => new Option(name, id));
    finder.append(element("optgroup", { label: "Not drawn yet" }, ...options));
  }
  const tools = element("div", { className: "tools" }, finder);
  const entries = data.legend.map((entry) => element("span", {}, legendSymbol(entry), entry.label));
  root.className = "network";
  root.replaceChildren(tools, canvas, element("div", { className: "legend" }, ...entries));

  const nodes = new vis.DataSet(structuredClone(data.nodes));
  const network = new vis.Network(canvas, { nodes }, VIEW_OPTIONS);
  const nodeWith = (id) => data.nodes.find((node) => node.id === id);
  const fit = () => network.fit({ maxZoomLevel: 1.15 });
  const zoom = (factor) => network.moveTo({ scale: network.getScale() * factor });

  const boxes = () => Object.fromEntries(data.nodes.map(({ id }) => {
    const { x, y, shape } = network.body.nodes[id];
    return [id, { x, y, width: shape.width, height: shape.height }];
  }));
  const touches = ({ from, to }, id) => from === id || to === id;
  let chosen, dragged;
  let routes = [];

  function drawLinks(pen) {
    for (const node of Object.values(network.body.nodes)) node.resize(pen); // Gives it its size.
    const places = boxes();
    data.edges.forEach((edge, at) => {
      if (!routes[at] || touches(edge, dragged)) routes[at] = route(edge, at, places);
      const { path, tip, degrees } = routes[at];
      pen.save();
      pen.globalAlpha = !chosen || touches(edge, chosen.id) ? 1 : 0.15;
      Object.assign(pen, { strokeStyle: edge.color, fillStyle: edge.color, lineWidth: 1.4 });
      pen.setLineDash(edge.dashes || []);
      pen.stroke(new Path2D(path));
      pen.translate(tip.x, tip.y);
      pen.rotate((degrees * Math.PI) / 180);
      pen.fill(new Path2D(HEADS[edge.head]));
      pen.restore();
    });
  }

  function reroute() {
    routes = [];
    dragged = undefined;
    network.redraw();
  }

  const probe = Object.assign(document.createElement("canvas").getContext("2d"), { lineWidth: 7 });
  canvas.onmousemove = ({ offsetX, offsetY }) => {
    const pointer = { x: offsetX, y: offsetY };
    const { x, y } = network.DOMtoCanvas(pointer);
    const at = routes.findIndex(({ path }) => probe.isPointInStroke(new Path2D(path), x, y));
    canvas.title = (network.getNodeAt(pointer) === undefined && data.edges[at]?.title) || "";
  };

  function highlight(id) {
    chosen = nodeWith(id);
    const own = data.edges.filter((edge) => touches(edge, id));
    const near = new Set([id, ...own.flatMap(({ from, to }) => [from, to])]);
    nodes.update(data.nodes.map(({ id }) => ({ id, opacity: !chosen || near.has(id) ? 1 : 0.45 })));
    network.selectNodes(chosen ? [id] : []);
    finder.value = chosen ? id : "";
  }

  function select(id) {
    highlight(id);
    on.select?.(nodeWith(id));
  }

  function reset() {
    for (const { id, x, y } of data.nodes) network.moveNode(id, x, y);
    reroute();
    fit();
    select(undefined);
    on.reset?.();
  }

  function save(format) {
    savePicture(networkPicture(data, boxes()), data.title.replace(/\W+/g, "-").replace(/-$/, ""), format);
  }

  for (const [text, title, onclick] of [
    ["+", "Zoom in, or scroll with Ctrl held", () => zoom(1.3)],
    ["−", "Zoom out", () => zoom(1 / 1.3)],
    ["Fit", "Show the whole network", fit],
    ["Reset view", "Undo dragging, selecting and expanding", reset],
    ["PNG", "Save a picture with its legend", () => save("png")],
    ["SVG", "Save an editable picture with its legend", () => save("svg")],
  ]) tools.append(element("button", { type: "button", title, onclick }, text));

  finder.onchange = () => (finder.value && !nodeWith(finder.value) ? on.find : select)(finder.value);
  network.on("beforeDrawing", drawLinks);
  network.on("dragStart", ({ nodes: [id] }) => (dragged = id));
  network.on("dragEnd", () => dragged === undefined || reroute());
  network.on("click", ({ pointer }) => select(network.getNodeAt(pointer.DOM)));
  network.on("doubleClick", ({ nodes: [id] }) => id !== undefined && on.expand?.(nodeWith(id)));
  network.on("resize", () => setTimeout(() => network.view && fit())); // Unless destroyed by then.
  // A bare wheel scrolls the page, and is not trapped by the network.
  canvas.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), true);
  highlight(data.selected);
  fit();
  return (root.network = network);
}
