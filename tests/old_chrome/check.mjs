// Prints what Chrome 61 would not understand in the scripts and stylesheets named, one fault a line.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { parse } from "acorn";
import { full } from "acorn-walk";
import postcss from "postcss";

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");
const CHROME = 61;

// An old browser skips these, and the page is whole without them.
const ONLY_POLISH = new Set([
  "accent-color", "color-scheme", "focus-visible", "forced-colors", "page", "prefers-color-scheme",
  "prefers-reduced-motion", "scripting", "scroll-margin-top", "scroll-padding-bottom", "size", "text-underline-offset",
]);
// The data files the old name under the new one, whose own entry is for flex as well.
const OLD_NAMES = new Set(["grid-gap", "grid-row-gap", "grid-column-gap"]);
const INTERFACES = [
  ...["Array", "String", "Promise", "Map", "Set", "RegExp"].map((name) => data.javascript.builtins[name]),
  ...["Element", "HTMLElement", "HTMLFormElement", "Node", "Document", "Crypto"].map((name) => data.api[name]),
];

function isOld(feature) {
  return [feature.__compat.support.chrome].flat().some((support) =>
    !support.flags && !support.prefix && !support.alternative_name
    && parseFloat(String(support.version_added).replace("≤", "")) <= CHROME);
}

const isNew = (feature) => Boolean(feature?.__compat) && !isOld(feature);
const own = (object, name) => (object && Object.hasOwn(object, name) ? object[name] : undefined);
const globalNamed = (name) => own(data.javascript.builtins, name) ?? own(data.api, name);

function checkScript(source, report) {
  let tree;
  try {
    tree = parse(source, { ecmaVersion: 2018, sourceType: "module", locations: true });
  } catch (error) {
    return report(error.loc.line, error.message);
  }
  const declared = new Set();
  full(tree, (node) => declared.add(node.id?.name ?? node.local?.name));
  full(tree, (node) => {
    const fault = (what) => report(node.loc.start.line, what);
    if ((node.await && node.type === "ForOfStatement") || (node.async && node.generator)) fault("async iteration");
    if (node.regex && (node.regex.flags.includes("s") || /\(\?<|\\p\{/.test(node.regex.pattern))) fault(node.raw);
    if (node.type === "Identifier" && !declared.has(node.name) && isNew(globalNamed(node.name))) fault(node.name);
    if (node.type === "MemberExpression" && !node.computed && node.object.name) {
      const owner = node.object.name === "navigator" ? data.api.Navigator : globalNamed(node.object.name);
      if (isNew(own(owner, node.property.name))) fault(`${node.object.name}.${node.property.name}`);
    }
    if (node.type === "CallExpression" && node.callee.property) {
      const methods = INTERFACES.map((known) => own(known, node.callee.property.name)).filter(Boolean);
      if (methods.length && methods.every(isNew)) fault(`${node.callee.property.name}()`);
    }
  });
}

function checkStyles(source, report) {
  const { properties, selectors, types, "at-rules": atRules } = data.css;
  postcss.parse(source).walk((node) => {
    const fault = (what) => ONLY_POLISH.has(what) || report(node.source.start.line, what);
    const each = (text, pattern, isBad) => {
      for (const [, name] of text.matchAll(pattern)) if (isBad(name)) fault(name);
    };
    if (node.type === "decl") {
      const property = own(properties, node.prop);
      if (!node.prop.startsWith("-") && !OLD_NAMES.has(node.prop)) {
        if (!property || isNew(property) || /^(row-|column-)?gap$/.test(node.prop)) fault(node.prop);
        else if (isNew(own(property, node.value))) fault(`${node.prop}: ${node.value}`);
      }
      each(node.value, /([a-z-]+)\(/g, (name) => isNew(own(types, name) ?? own(types.color, name)));
      each(node.value, /(#[\da-f]{8}\b|#[\da-f]{4}\b|\d[dsl]v[hw]\b|(?:rgb|hsl)a?\([^,)]*\))/gi, () => true);
    } else if (node.type === "rule") {
      if (node.parent.type === "rule") fault("nesting");
      each(node.selector, /:([a-z-]+)/g, (name) => isNew(own(selectors, name)));
    } else if (node.type === "atrule") {
      if (isNew(own(atRules, node.name))) fault(`@${node.name}`);
      each(node.params, /\(([a-z-]+)/g, (name) => isNew(own(atRules.media, name)));
      each(node.params, /([<>]=?)/g, () => true);
    }
  });
}

for (const path of process.argv.slice(2)) {
  const check = path.endsWith(".css") ? checkStyles : checkScript;
  check(readFileSync(path, "utf8"), (line, what) => console.log(`${path}:${line}: ${what}`));
}
