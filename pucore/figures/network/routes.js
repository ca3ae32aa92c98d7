// The way of a link from one node to another, around all others. One that passed behind a node
// would read as two links to that node.

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const toward = (a, b, share) => ({ x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share });

// The shares of the way from `a` to `b` at which it enters and leaves a box with its margin.
function within(a, b, box, margin) {
  let [enters, leaves] = [0, 1];
  for (const [axis, size] of [["x", box.width], ["y", box.height]]) {
    const ends = [-1, 1].map((side) =>
      (box[axis] + side * (size / 2 + margin) - a[axis]) / (b[axis] - a[axis] || 1e-9));
    enters = Math.max(enters, Math.min(...ends));
    leaves = Math.min(leaves, Math.max(...ends));
  }
  return { enters, leaves };
}

function crosses(a, b, box, margin) {
  const { enters, leaves } = within(a, b, box, margin);
  return enters < leaves;
}

// The shortest way that turns only at the corners of these boxes, by A*. Undefined if none.
function shortestWay(from, to, boxes, margin) {
  const corners = boxes.flatMap(({ x, y, width, height }) =>
    [[1, 1], [1, -1], [-1, 1], [-1, -1]].map(([across, down]) => ({
      x: x + across * (width / 2 + margin), y: y + down * (height / 2 + margin),
    })));
  const waiting = new Map([[from, { length: 0, way: [from] }]]);
  const left = new Set([to, ...corners]);
  while (waiting.size) {
    const promise = ([point, { length }]) => length + distance(point, to);
    const [point, { length, way }] = [...waiting].reduce((a, b) => (promise(b) < promise(a) ? b : a));
    if (point === to) return way;
    waiting.delete(point);
    left.delete(point);
    for (const next of left) {
      const longer = length + distance(point, next);
      if (longer >= waiting.get(next)?.length) continue;
      if (boxes.some((box) => crosses(point, next, box, margin - 0.5))) continue;
      waiting.set(next, { length: longer, way: [...way, next] });
    }
  }
}

// Only the boxes that turn out to be in the way are searched around, which is a few.
function wayAround(from, to, others, margin) {
  const inTheWay = [];
  for (let way = [from, to]; way; way = shortestWay(from, to, inTheWay, margin)) {
    const met = others.filter((box) =>
      way.slice(1).some((point, at) => crosses(way[at], point, box, margin - 0.5)));
    if (!met.length) return way;
    inTheWay.push(...met);
  }
}

const onBorder = (box, inside, point) => toward(inside, point, within(inside, point, box, 0).leaves);

// As an SVG path, with the place and angle of its head. `at` numbers the link.
function route(edge, at, boxes) {
  const [from, to] = [boxes[edge.from], boxes[edge.to]];
  if (from === to) {
    const [x, y] = [to.x + to.width / 2, to.y - to.height / 2];
    return { path: `M${x - 10} ${y}A9 9 0 1 1 ${x} ${y + 9}`, tip: { x, y: y + 9 }, degrees: 170 };
  }
  const others = Object.values(boxes).filter((box) => box !== from && box !== to);
  // A link and its reverse keep apart, and so do links that round the same corner.
  const shift = edge.mutual ? 4 / distance(from, to) : 0;
  const [start, end] = [from, to].map((box) =>
    ({ x: box.x + shift * (to.y - from.y), y: box.y - shift * (to.x - from.x) }));
  const way = wayAround(start, end, others, 5 + (at % 3) * 2)
    ?? wayAround(start, end, others, 2) ?? [start, end];
  const points = [onBorder(from, start, way[1]), ...way.slice(1, -1), onBorder(to, end, way.at(-2))];
  const text = ({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const turns = points.slice(1, -1).map((corner, before) => {
    const [a, b] = [points[before], points[before + 2]].map((other) =>
      toward(corner, other, Math.min(0.5, 8 / distance(corner, other))));
    return `L${text(a)}Q${text(corner)} ${text(b)}`;
  });
  const [last, tip] = points.slice(-2);
  const degrees = (Math.atan2(tip.y - last.y, tip.x - last.x) * 180) / Math.PI;
  return { path: `M${text(points[0])}${turns.join("")}L${text(tip)}`, tip, degrees };
}
