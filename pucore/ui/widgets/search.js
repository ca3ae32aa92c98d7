// A combobox whose options come from the server. See search.py for what `data` holds.

const TYPING_MS = 120;

export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  const [label, input, list] = parentElement.querySelectorAll("label, input, ul");
  const answered = () => data.query === input.value;
  const ask = () => setStateValue("query", input.value);

  function open(shown) {
    list.hidden = !shown;
    input.ariaExpanded = String(shown);
  }

  function point(at) {
    const options = list.querySelectorAll("[role=option]");
    list.at = Math.max(0, Math.min(at, options.length - 1));
    options.forEach((option, index) => (option.ariaSelected = String(index === list.at)));
    options[list.at]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", options[list.at]?.id ?? "");
  }

  function pick(at) {
    list.entered = false;
    if (!data.hits[at]) return;
    clearTimeout(list.timer);
    setTriggerValue("picked", data.hits[at][2]);
    input.blur();
  }

  function option([title, about], at) {
    const item = Object.assign(document.createElement("li"), { role: "option", id: `hit-${at}` });
    item.append(title, " ", Object.assign(document.createElement("small"), { textContent: about }));
    item.onclick = () => pick(at);
    return item;
  }

  label.textContent = data.label;
  if (list.hidden) input.value = data.chosen;
  input.placeholder = data.hint;
  // The same query finds other terms in another dataset.
  const answer = JSON.stringify([data.query, data.hits]);
  if (list.answer !== answer) {
    list.answer = answer;
    list.replaceChildren(...data.hits.map(option));
    point(0);
  }
  list.dataset.empty = !answered() ? "Searching…" : data.query ? "Nothing matches. Try fewer words." : "";
  if (list.entered && answered()) pick(0);

  input.onfocus = () => {
    input.value = "";
    open(true);
    ask();
  };
  input.onblur = () => {
    open(false);
    input.value = data.chosen;
  };
  input.oninput = () => {
    if (input.value) list.dataset.empty = "Searching…";
    clearTimeout(list.timer);
    list.timer = setTimeout(() => list.hidden || ask(), TYPING_MS);
  };
  input.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) point(list.at + step);
    if (event.key === "Escape") input.blur();
    // An Enter that is ahead of the server waits for the matches of what was typed.
    if (event.key === "Enter") answered() ? pick(list.at) : (list.entered = true);
    if (step) event.preventDefault();
  };
  list.onmousedown = (event) => event.preventDefault(); // Or the box would close before the click.
}
