
byId("filters").addEventListener("input", ({ target }) => followControl(target));
for (const button of document.querySelectorAll(".clear")) {
  button.addEventListener("click", () => {
    amendView(viewOf(""));
    byId("text").focus();
  });
}
byId("grid").addEventListener("click", clickInGrid);
byId("grid").addEventListener("keydown", moveAmongMarks);
byId("first").addEventListener("click", () => openTrial(tour()[0].id));
byId("previous").addEventListener("click", () => turnTo(-1));
byId("next").addEventListener("click", () => turnTo(1));
byId("link").addEventListener("click", copyLink);
byId("close").addEventListener("click", () => dialog.close());
dialog.addEventListener("keydown", (event) => event.altKey || event.target.matches("input") || turnTo({ ArrowLeft: -1, ArrowRight: 1 }[event.key]));
dialog.addEventListener("close", () => drawn && !dialog.open && leaveTrial());
addEventListener("click", followLink);
addEventListener("popstate", followHistory);
addEventListener("pageshow", show); // a browser may have put old values back into the boxes
addEventListener("scroll", savePlaceSoon);
addEventListener("pagehide", savePlace);
addEventListener("resize", fitTables);

history.scrollRestoration = "manual";
if (!history.state) history.replaceState({ depth: 0 }, "");
loadList();
show();
restorePlace();
if (document.body.dataset.edition) keepUpToDate();
