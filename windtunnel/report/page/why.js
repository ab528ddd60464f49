
// What the forks of a failed trial have shown

// drawForked lists a cell's trials that were forked. None is folded away.
function drawForked(forked) {
  return el("ul", "ways", forked.map((trial) => el("li", "decisive", trialLink(trial.id, "", el("b", "", `Trial ${trial.number}: `), trial.why.short))));
}

// drawSides sets the decisive response beside what passing forks gave. The item is its place in the conversation, if it has one.
function drawSides(why, item) {
  const tally = (served) => why.forks.find((f) => f.served === served)?.counts ?? "none ran";
  const button = item && el("button", "", "Show it in the conversation");
  button?.addEventListener("click", () => goToEvent(item));
  return el("div", "sides",
    el("div", "failed", el("h4", "", `Response ${why.step} of the trial`), el("small", "", "Forks after it: " + tally(why.step)),
      el("pre", "", why.response || "(empty)"), button),
    el("div", "passed", el("h4", "", "In its place"), el("small", "", "Forks before it: " + tally(why.step - 1)),
      el("ul", "", why.instead.map((other) => el("li", "", el("pre", "", other.response || "(empty)"), el("small", "", "in " + plural(other.forks, "passing fork")))))));
}

function drawRate(f) {
  if (f.rate === null) return; // an empty bar would say that the forks failed
  const bar = el("div");
  bar.style.width = 100 * f.rate + "%";
  return Object.assign(el("div", "track", bar), { ariaHidden: true });
}

// drawRates plots the pass rate by step. It is a table, so that the counts can be read and heard.
function drawRates(why) {
  const heading = (text) => Object.assign(el("th", "", text), { scope: "row" });
  const untried = (from, to) => from <= to &&
    el("tr", "untried", heading(from < to ? `after ${from} to ${to}` : `after ${from}`), Object.assign(el("td", "", "not tried"), { colSpan: 2 }));
  const rows = why.forks.map((f, i) => {
    const decides = why.step > 0 && f.served === why.step;
    return [untried(i ? why.forks[i - 1].served + 1 : 0, f.served - 1),
      el("tr", decides ? "turning" : "", heading(`after ${f.served}`), el("td", "rate", drawRate(f)),
        el("td", "", f.counts, decides && [" ", el("span", "badge decisive", "decisive")]))];
  });
  return el("table", "rates", el("caption", "", `Pass rate of the forks, after so many of the trial's ${plural(why.responses, "response")}`),
    el("tbody", "", rows, untried(why.forks.at(-1).served + 1, why.responses)));
}

function drawWhy(why, item) {
  return el("section", "why", el("h3", "", "Shown by forks"), el("p", "", why.headline), why.variant && el("p", "note", why.variant),
    why.step > 0 && drawSides(why, item), why.forks.length > 0 && drawRates(why));
}
