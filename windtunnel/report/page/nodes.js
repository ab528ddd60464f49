"use strict";
// The page's scripts are joined into one, and this comes first.
// Whatever comes from a run is only ever set as text, never as markup.

const byId = (id) => document.getElementById(id);

function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat(Infinity).filter((child) => child));
  return node;
}

function trialLink(id, className, ...children) {
  return Object.assign(el("a", className, children), { href: "#" + new URLSearchParams({ trial: id }) });
}

const plural = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
