// What every page builds itself with. Strings always become text nodes, so a user's text can never be markup.

/** The data that `to_html` was given. */
export const pageData = JSON.parse(document.getElementById("data").textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

/** An HTML element. A function among `attributes` is a listener. Children may nest in arrays, and may be absent. */
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/** The same for SVG. */
export function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function withCommas(number) {
  return number.toLocaleString("en-US");
}

/** Such as "1 row" or "2,500 rows". */
export function counted(count, noun, plural = `${noun}s`) {
  return `${withCommas(count)} ${count === 1 ? noun : plural}`;
}

/** `rows` are `tr` elements. */
export function table(headings, rows) {
  const heads = headings.map((heading) => element("th", {}, heading));
  return element("div", { class: "scrolls" }, element("table", {}, element("tr", {}, heads), rows));
}

/** A titled part of the page. `aside` stands beside the title. */
export function section(title, aside, ...content) {
  return element("section", {}, element("header", {}, element("h2", {}, title), aside), content);
}

/** The top of a page: a label whose look follows `verdict` (pass, fail or anything else), a sentence, and facts. */
export function masthead({ verdict, label, sentence, facts }) {
  return element(
    "header",
    { class: "masthead" },
    element("p", { class: "source" }, element("b", {}, "reweave"), document.title),
    element("h1", {}, element("span", { class: `verdict ${verdict}` }, label), " ", sentence),
    element(
      "ul",
      { class: "facts" },
      facts.filter(Boolean).map((fact) => element("li", {}, fact)),
    ),
  );
}
