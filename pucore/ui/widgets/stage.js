// Draws a plotly figure in place. See stage.py for what `data` holds.

const NARROW = 640;
const SHORTEST = 270;
const SAVED_SIZE = { width: 1280, height: 720 };
const CONFIG = { displayModeBar: false, doubleClick: false };
const stages = new WeakMap();

// plotly.js pauses its player by rejecting a promise with no reason, which would be logged as an error.
addEventListener("unhandledrejection", (event) => event.reason === undefined && event.preventDefault());


export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".pu-stage");
  if (!stages.has(root)) stages.set(root, new Stage(root));
  const stage = stages.get(root);
  stage.report = (picked) => setTriggerValue("picked", picked);
  stage.show(data.picture);
  return () => stage.close();
}

// plotly.js makes room for a legend above the panels, but not for their titles under it.
function legendHeight(data, width) {
  const entries = data.filter((trace) => trace.legendrank && trace.showlegend !== false).length;
  return 20 * Math.ceil(entries / Math.floor(width / 160));
}

class Stage {
  constructor(root) {
    this.root = root;
    this.page = root.closest("[data-testid=stMainBlockContainer]");
    this.plot = root.querySelector(".pu-plot");
    this.frames = 0;
    this.queue = import(new URL("plotly-library.js", location)) // See runtime/server.py.
      .then(() => Plotly.newPlot(this.plot, [], {}, CONFIG))
      .then(() => this.listen());
    this.refit = () => this.enqueue(() => this.size !== String(this.fit()) && this.draw());
    this.observer = new ResizeObserver(this.refit);
    this.observer.observe(this.page);
    addEventListener("resize", this.refit);
    for (const button of root.querySelectorAll("button")) {
      button.onclick = () => this.enqueue(() => this.save(button.value));
    }
  }

  // plotly.js must not be handed a new figure while it is drawing one.
  enqueue(work) {
    this.queue = this.queue.then(() => this.root.isConnected && work()).catch(console.error);
  }

  close() {
    this.observer.disconnect();
    removeEventListener("resize", this.refit);
    this.queue.then(() => Plotly.purge(this.plot));
  }

  listen() {
    const pick = (event, clicked) => {
      const rows = (event?.points ?? []).map((point) => point.customdata).filter(Number.isInteger);
      if (rows.length && this.data.selectable) this.report({ rows, clicked });
    };
    this.plot.on("plotly_click", (event) => pick(event, true));
    this.plot.on("plotly_selected", (event) => {
      pick(event, false);
      if (event?.lassoPoints) this.enqueue(() => this.draw()); // Wipes the lasso.
    });
    this.plot.on("plotly_animatingframe", ({ name }) => {
      if (this.data !== this.playable) return; // A last frame of the figure before.
      this.at = Number(name);
      this.moved = this.data.steps[this.at];
      this.describe();
    });
  }

  show(picture) {
    if (picture === this.picture) return this.enqueue(() => this.describe());
    this.picture = picture;
    const data = JSON.parse(picture);
    if (data.name !== this.data?.name) this.moved = undefined;
    this.data = data;
    const { steps, figure } = data;
    const kept = steps.indexOf(this.moved);
    if (kept < 0) this.moved = undefined;
    this.at = kept < 0 ? (figure.layout.sliders?.[0].active ?? 0) : kept;
    this.enqueue(() => data === this.data && this.draw());
  }

  // The current step as a figure of its own, copied because plotly.js writes into what it is given.
  current() {
    const { data, layout, frames } = this.data.figure;
    const frame = frames?.[this.at];
    return structuredClone({
      data: data.map((trace, index) => ({ ...trace, ...frame?.data[index] })),
      layout: { ...layout, ...frame?.layout },
    });
  }

  // The width and height that fill the window, or on a narrow screen stack the panels.
  fit() {
    const width = this.root.clientWidth;
    const { layout, frames } = this.data.figure;
    this.root.classList.toggle("narrow", width < NARROW);
    const extras = frames ? 180 : 70;
    if (width < NARROW) {
      const panels = Math.round(layout.meta.grid.rows * width * 0.8);
      return [width, panels + extras + legendHeight(this.data.figure.data, width)];
    }
    const top = this.root.getBoundingClientRect().top - this.page.getBoundingClientRect().top;
    const free = innerHeight - top - (this.root.offsetHeight - this.plot.offsetHeight) - 12 - this.data.below;
    const useful = (width * 0.72 * layout.grid.rows) / layout.grid.columns + extras;
    return [width, Math.round(Math.max(SHORTEST, Math.min(free, useful)))];
  }

  async draw() {
    const { frames = [] } = this.data.figure;
    this.playable = this.data;
    this.describe();
    const { data, layout } = this.current();
    const [width, height] = this.fit();
    this.size = String([width, height]);
    Object.assign(layout, width < NARROW && layout.meta, { width, height });
    if (layout.legend.orientation === "h") layout.margin.t = 36 + legendHeight(data, width);
    layout.font.family = getComputedStyle(this.root).fontFamily;
    layout.dragmode = this.data.selectable && "lasso";
    if (layout.sliders) layout.sliders[0].active = this.at;
    if (layout.sliders && width < NARROW) {
      layout.sliders[0].pad = { t: 48, l: 12, r: 12 }; // Under the buttons, not beside them.
      layout.margin.b += 40;
    }
    this.plot.style.height = `${height}px`;
    await Plotly.animate(this.plot, [], { mode: "immediate" }); // Stops the player.
    // One by one: given eleven or more, plotly.js sorts their numbers as text and throws.
    while (this.frames > 0) await Plotly.deleteFrames(this.plot, [--this.frames]);
    await Plotly.react(this.plot, data, layout, CONFIG);
    await Plotly.addFrames(this.plot, structuredClone(frames));
    this.frames = frames.length;
    this.root.dispatchEvent(new Event("drawn", { bubbles: true }));
  }

  describe() {
    const sentence = this.data.sentences[this.at];
    this.root.querySelector("p").textContent = sentence;
    this.plot.setAttribute("aria-label", sentence);
    if (this.moved === undefined) return;
    const link = new URL(location);
    link.searchParams.set("step", this.moved);
    history.replaceState(history.state, "", link);
  }

  save(format) {
    const { data, layout } = this.current();
    const paper = { ...layout, sliders: [], updatemenus: [] };
    paper.margin = { ...layout.margin, l: 20, r: layout.margin.r + 20, t: layout.margin.t + 12, b: 20 };
    const scale = format === "png" ? 2 : 1;
    const options = { format, scale, filename: this.data.name, ...SAVED_SIZE };
    return Plotly.downloadImage({ data, layout: paper }, options);
  }
}
