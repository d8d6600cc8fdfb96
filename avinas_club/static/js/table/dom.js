// Elements from plain descriptions. Text only ever becomes text nodes, so a name cannot be markup.

const SVG = "http://www.w3.org/2000/svg";
const HANDLERS = ["onclick", "oninput", "onsubmit"];

/** `el("p.notice.error", {role: "alert"}, child, …)`. Empty children and false attributes are left out. */
export function el(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = tag === "svg" || tag === "path" ? document.createElementNS(SVG, tag) : document.createElement(tag);
  if (classes.length) node.setAttribute("class", classes.join(" "));
  for (const [name, value] of Object.entries(attributes || {})) {
    if (HANDLERS.includes(name) || name === "value") node[name] = value;
    else if (name.startsWith("aria-") || (value !== false && value !== undefined)) {
      node.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
    }
  }
  const add = (child) => (Array.isArray(child) ? child.forEach(add) : child && node.append(child));
  add(children);
  return node;
}

export function button(classes, onclick, ...children) {
  return el(`button.button${classes}`, { type: "button", onclick }, children);
}

export function toggle(classes, pressed, onclick, ...children) {
  return el(`button.button${classes}`, { type: "button", "aria-pressed": pressed, onclick }, children);
}

export function field(id, label, attributes, tag = "input") {
  return el("div.field", null, el("label", { for: id }, label), el(tag, { id, autocomplete: "off", ...attributes }));
}

/** A list of `{stamp, build}`. A row is built only if none with its stamp is there, however long the list. */
export function list(selector, attributes, rows) {
  return Object.assign(el(selector, attributes), { wantedRows: rows });
}

function patchRows(node, rows) {
  const stamps = new Set(rows.map(({ stamp }) => stamp));
  Array.from(node.children).filter((row) => !stamps.has(row.stamp)).forEach((row) => row.remove());
  let next = node.firstElementChild;
  for (const { stamp, build } of rows) {
    if (next && next.stamp === stamp) next = next.nextElementSibling;
    else node.insertBefore(Object.assign(build(), { stamp }), next);
  }
}

/** Makes `node`'s children like `model`'s in place, so that news from the server takes nobody's focus. */
export function patch(node, model) {
  const wanted = Array.from(model.childNodes);
  while (node.childNodes.length > wanted.length) node.lastChild.remove();
  wanted.forEach((next, index) => {
    const old = node.childNodes[index];
    if (!old || old.nodeName !== next.nodeName || keyOf(old) !== keyOf(next)) {
      if (old) node.replaceChild(next, old);
      else node.append(next);
      fillLists(next);
    } else if (old.nodeType === Node.TEXT_NODE) {
      if (old.data !== next.data) old.data = next.data;
    } else {
      copyAttributes(old, next);
      if (next.wantedRows) patchRows(old, next.wantedRows);
      else patch(old, next);
    }
  });
}

function fillLists(node) {
  if (node.wantedRows) patchRows(node, node.wantedRows);
  else Array.from(node.childNodes).forEach(fillLists);
}

const keyOf = (node) => node.nodeType === Node.ELEMENT_NODE && node.getAttribute("data-key");

function copyAttributes(node, model) {
  for (const { name } of Array.from(node.attributes)) {
    if (!model.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of Array.from(model.attributes)) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  for (const name of HANDLERS) node[name] = model[name];
  if (node.oninput && node.value !== model.value) node.value = model.value;
}
