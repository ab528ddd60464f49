
// Opening and closing a trial

const dialog = byId("trial");
let drawn; // the id of the trial in the dialog
let drawnWhy; // what its forks had shown by then, as JSON
let firstDrawn; // the id of the trial that the dialog opened with, if a link in the page did that

function showTrial(id) {
  const trial = trials.get(id);
  const why = JSON.stringify(trial?.why);
  // An update of the runs leaves the reader's place alone, unless it brings news of this trial.
  if (id === drawn && (!trial || why === drawnWhy)) return showNeighbours();
  showMissing(trial ? "" : id);
  if (!trial) return closeDialog();
  drawn = id;
  drawnWhy = why;
  drawTrial(trial);
  showNeighbours();
  showCopied("");
  if (!dialog.open) {
    firstDrawn = document.activeElement === document.body ? undefined : id;
    dialog.showModal();
  }
  if (!dialog.contains(document.activeElement) || document.activeElement.disabled) byId("trial-title").focus();
  dialog.scrollTop = 0;
}

function showMissing(id) {
  const notice = byId("missing");
  const isNews = id && notice.hidden;
  notice.hidden = !id;
  notice.textContent = id && `This report has no trial ${id}. It may be from another report or an older batch` +
    (byId("left-out") ? ", or be one of the passing trials that are left out." : ".");
  if (isNews) notice.scrollIntoView({ block: "nearest" });
}

// closeDialog leaves the focus on the trial that was seen last.
function closeDialog() {
  const last = drawn;
  drawn = undefined;
  dialog.close();
  if (last && last !== firstDrawn) trials.get(last)?.mark.focus({ preventScroll: true });
}

function neighbour(step) {
  const current = trials.get(drawn);
  const all = tour(current);
  return current && all[all.indexOf(current) + step];
}

function showNeighbours() {
  byId("previous").disabled = !neighbour(-1);
  byId("next").disabled = !neighbour(1);
}

function turnTo(step) {
  const trial = step && neighbour(step);
  if (trial) amendView({ trial: trial.id });
}

// showCopied tells how copying the link went. If it failed, the address is shown to be copied by hand.
function showCopied(text, address = "") {
  byId("copied").value = text;
  Object.assign(byId("address"), { value: address, hidden: !address });
  if (address) byId("address").select();
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    showCopied("Link copied");
  } catch {
    showCopied("Copy this link:", location.href);
  }
}
