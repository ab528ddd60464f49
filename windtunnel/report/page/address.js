
// The address holds the whole view: the filters, the order and the open trial.
// An entry of the history also knows its depth, which is how many steps lead back to the list,
// and its place in the list. A browser would restore that before the script has laid the list out.

const filterNames = ["text", "label", "verdict", "tag", "owner"];
const controlNames = [...filterNames, "sort"];

function viewOf(hash) {
  const params = new URLSearchParams(hash.slice(1));
  return Object.fromEntries([...controlNames, "trial"].map((name) => [name, params.get(name) ?? ""]));
}

const currentView = () => viewOf(location.hash);
const currentDepth = () => history.state?.depth ?? 0;

function addressOf(view) {
  const query = String(new URLSearchParams(Object.entries(view).filter(([, value]) => value)));
  return location.href.split("#")[0] + (query && "#" + query);
}

let placeTimer;

function savePlace() {
  clearTimeout(placeTimer);
  history.replaceState({ depth: currentDepth(), place: scrollY }, "");
}

function savePlaceSoon() {
  clearTimeout(placeTimer);
  placeTimer = setTimeout(savePlace, 100);
}

function restorePlace() {
  if (history.state?.place !== undefined) scrollTo(0, history.state.place);
}

// amendView changes the view without a new step in the history.
function amendView(changes) {
  history.replaceState({ depth: changes.trial ? currentDepth() : 0, place: scrollY }, "", addressOf({ ...currentView(), trial: "", ...changes }));
  show();
}

let retry;

// followControl puts a box's value in the address. A browser ignores changes of that which come too fast, as from a held key.
function followControl(control) {
  const change = { [control.id]: control.value };
  clearTimeout(retry);
  amendView(change);
  if (currentView()[control.id] !== change[control.id]) {
    showList({ ...currentView(), ...change });
    retry = setTimeout(followControl, 1000, control);
  }
}

function pushView(view, depth) {
  savePlace();
  history.pushState({ depth, place: scrollY }, "", addressOf(view));
  show();
}

// openTrial makes Back lead to what is shown now, unless that is a trial with no list before it.
function openTrial(trial) {
  if (dialog.open && !currentDepth()) amendView({ trial });
  else pushView({ ...currentView(), trial }, dialog.open ? currentDepth() + 1 : 1);
}

// leaveTrial takes the trial's steps out of the way of Back.
function leaveTrial() {
  if (currentDepth()) history.go(-currentDepth());
  else amendView({});
}

let shownDepth = 0; // of the entry that was last shown

function show() {
  const view = currentView();
  shownDepth = currentDepth();
  showList(view);
  showTrial(view.trial);
}

function followHistory() {
  if (!history.state) { // the address was typed
    const depth = dialog.open ? shownDepth && shownDepth + 1 : 1;
    history.replaceState({ depth: currentView().trial ? depth : 0 }, "");
  }
  show();
  restorePlace();
}

// followLink keeps the filters when a link leads to a trial.
function followLink(event) {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.button || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const view = viewOf(link.hash);
  if (!view.trial) {
    if (addressOf(view) !== location.href) pushView(view, 0);
    byId("scenarios").scrollIntoView();
  } else if (link.closest("dialog .marks")) {
    amendView({ trial: view.trial });
  } else {
    openTrial(view.trial);
  }
}
