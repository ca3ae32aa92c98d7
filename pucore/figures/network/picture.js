// A network and its legend as SVG and PNG. Text only ever enters through text nodes.

const FONT = "Helvetica, Arial, sans-serif";

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function svgText(text, x, y, attributes) {
  const printable = text.replace(/\p{Cc}/gu, " ");
  return svg("text", { x, y, "dominant-baseline": "central", ...attributes }, printable);
}

function svgBox({ color, shapeProperties }, { x, y, width, height }) {
  return svg("rect", {
    x: x - width / 2, y: y - height / 2, width, height,
    rx: Math.min(shapeProperties.borderRadius, height / 2),
    fill: color.background, stroke: color.border, "stroke-width": 1.5,
    "stroke-dasharray": shapeProperties.borderDashes || "none",
  });
}

// Each with its tip at the origin, pointing right.
const HEADS = {
  arrow: "M0 0L-10 -4.5V4.5Z",
  bar: "M-1 -6H-3.5V6H-1Z",
  circle: "M0 0a3 3 0 1 0 -6 0a3 3 0 1 0 6 0",
};

function svgLink({ color, dashes, head }, { path, tip, degrees }) {
  const line = svg("path", {
    d: path, fill: "none", stroke: color, "stroke-width": 1.4, "stroke-dasharray": dashes || "none",
  });
  if (!head) return line;
  const transform = `translate(${tip.x} ${tip.y}) rotate(${degrees})`;
  return svg("g", {}, line, svg("path", { d: HEADS[head], fill: color, transform }));
}

function legendSymbol({ node, edge }) {
  const symbol = node
    ? svgBox(node, { x: 15, y: 8, width: 26, height: 13 })
    : svgLink(edge, { path: "M1 8H29", tip: { x: 29, y: 8 }, degrees: 0 });
  return svg("svg", { width: 30, height: 16 }, symbol);
}

// `boxes` holds each node's centre and size, wherever the visitor has dragged it.
function networkPicture({ title, nodes, edges, legend }, boxes) {
  const all = Object.values(boxes);
  const left = Math.min(...all.map((box) => box.x - box.width / 2)) - 30;
  const right = Math.max(...all.map((box) => box.x + box.width / 2)) + 40;
  const top = Math.min(...all.map((box) => box.y - box.height / 2)) - 65;
  const bottom = Math.max(...all.map((box) => box.y + box.height / 2)) + 30;
  const width = Math.max(right - left + 240, title.length * 10 + 30);
  const height = Math.max(bottom - top, 80 + 24 * legend.length);
  const drawNode = (node) => {
    const box = boxes[node.id];
    const style = { "text-anchor": "middle", "font-size": node.font.size, fill: node.font.color };
    const lines = node.label.split("\n").map((line, at, { length }) =>
      svgText(line, box.x, box.y + (at - (length - 1) / 2) * node.font.size, style));
    return svg("g", {}, svgBox(node, box), ...lines);
  };
  const drawEntry = (entry, at) =>
    svg("g", { transform: `translate(${right} ${top + 55 + 24 * at})` },
      legendSymbol(entry), svgText(entry.label, 38, 8, { "font-size": 14 }));
  return svg("svg",
    { width, height, viewBox: `${left} ${top} ${width} ${height}`, "font-family": FONT },
    svg("rect", { x: left, y: top, width, height, fill: "#fff" }),
    svgText(title, left + 15, top + 22, { "font-size": 17, "font-weight": "bold" }),
    ...edges.map((edge, at) => svgLink(edge, route(edge, at, boxes))),
    ...nodes.map(drawNode),
    ...legend.map(drawEntry));
}

async function savePicture(picture, name, format) {
  const text = new XMLSerializer().serializeToString(picture);
  let href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
  if (format === "png") {
    const image = Object.assign(new Image(), { src: href });
    await image.decode();
    const size = { width: image.width * 2, height: image.height * 2 };
    const canvas = Object.assign(document.createElement("canvas"), size);
    canvas.getContext("2d").drawImage(image, 0, 0, size.width, size.height);
    href = canvas.toDataURL();
  }
  Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
}
