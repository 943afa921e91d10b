// Keeps what the reader has chosen, and draws the map and the tables for it.

const TOP_FOLDER = { kind: "folder", path: "" };
const EVERYTHING = { search: "", place: TOP_FOLDER, format: "" };

const faultyResources = findFaultyResources();
const searchable = resources.concat(faultyResources);
const tables = [
  addInvalidTable(),
  addUnreadableTable(),
  addResourcesTable(choose),
  ...data.groupings.map((grouping) => addTotalsTable(grouping, choose)),
];
let choice = EVERYTHING;
let selection = null;

// Returns a resource for each name that is invalid or unreadable.
function findFaultyResources() {
  const faults = [...data.invalid, ...data.unreadable];
  const names = new Set(faults.flatMap((fault) => fault.names));
  const sized = resources.filter((resource) => names.has(resource.name));
  for (const { name } of sized) {
    names.delete(name);
  }
  return sized.concat([...names].map(unsizedResource));
}

// Returns the resources that the reader has chosen.
function select() {
  const conditions = searchConditions(choice.search, searchable);
  const isInChoice = (resource) =>
    isInPlace(resource, choice.place) && conditions.every(({ test }) => test(resource));
  const hasFormat = (resource) => choice.format === "" || resource.format === choice.format;

  const meanings = conditions.map((condition) => condition.meaning);
  if (choice.format !== "") {
    meanings.push(`of the format ${choice.format}`);
  }
  const inAnyFormat = resources.filter(isInChoice);
  const faulty = faultyResources.filter(isInChoice).filter(hasFormat);
  return {
    isEverything: meanings.length === 0 && choice.place.path === "",
    meanings,
    inAnyFormat,
    found: asOnePart(inAnyFormat.filter(hasFormat)),
    faultyNames: new Set(faulty.map((resource) => resource.name)),
  };
}

function draw() {
  selection = select();
  byId("show-all").disabled = selection.isEverything;
  byId("found").textContent = foundSentence();
  allowLineBreaks(byId("found"));
  // The advice is about all the resources, so it would mislead beside a few of them.
  byId("waste")?.toggleAttribute("hidden", !selection.isEverything);
  drawTrail();
  drawFormats();
  for (const showTable of tables) {
    showTable(selection);
  }
  drawMap(selection.found, openPlace);
}

function foundSentence() {
  const { found, meanings } = selection;
  let what = [counted(found.members.length, "resource"), ...meanings].join(", ");
  // The map names its boxes from the folder that they share.
  if (found.members.length > 0) {
    const folder = sharedFolder(found);
    if (folder !== folderOf(choice.place.path)) {
      what += `, in ${folder}`;
    }
  }
  let title = data.byteTitles[data.bytesKey];
  if (data.bytesKey.endsWith("heap_bytes")) {
    title += ` on ${data.gpu}`;
  }
  let sentence = `${what}. ${title}: ${bytesText(found.bytes)}.`;
  if (data.unlistedCount > 0) {
    const unlisted = counted(data.unlistedCount, "smaller resource");
    sentence += ` The map, the list and the search leave out ${unlisted}.`;
  }
  return sentence;
}

// Returns the places from the top down to the chosen one.
function trailPlaces() {
  const places = [TOP_FOLDER];
  const { kind, path } = choice.place;
  for (const slash of path.matchAll(/\//g)) {
    places.push({ kind: "folder", path: path.slice(0, slash.index + 1) });
  }
  if (kind !== "folder") {
    places.push(choice.place);
  }
  return places;
}

function drawTrail() {
  const trail = byId("trail");
  const [top, ...below] = trailPlaces();
  trail.hidden = below.length === 0;
  trail.replaceChildren(newLink("All folders", () => openPlace(top)));
  let above = top;
  for (const place of below) {
    trail.append("\u203a", newLink(placeName(place, above.path), () => openPlace(place)));
    above = place;
  }
}

// Draws the largest formats and the chosen one. The table by format has the others.
function drawFormats() {
  byId("formats").replaceChildren();
  for (const [rank, { key, bytes }] of groupByFormat(selection.inAnyFormat).entries()) {
    const isChosen = key === choice.format;
    if (rank >= FORMAT_HUES.length && !isChosen) {
      continue;
    }
    const button = newElement("button", "", `${key} ${bytesText(bytes)}`);
    button.style.background = colourOf(key);
    button.setAttribute("aria-pressed", isChosen);
    button.onclick = () => choose({ format: isChosen ? "" : key });
    byId("formats").append(button);
  }
}

// Opening the file that is already open goes back to its folder.
function openPlace(place) {
  if (place.kind === "file" && choice.place.kind === "file") {
    choose({ place: { kind: "folder", path: folderOf(place.path) } });
  } else {
    choose({ place });
  }
}

// Changes part of the choice, as a step that the browser's Back button undoes.
function choose(change) {
  history.replaceState(choice, "");
  history.pushState({ ...choice, ...change }, "");
  restoreChoice();
  // What had the focus has been drawn again, so the keyboard carries on from the map.
  byId("treemap").focus({ preventScroll: true });
  byId("found").scrollIntoView({ block: "nearest" });
}

function restoreChoice() {
  choice = history.state ?? EVERYTHING;
  byId("search").value = choice.search;
  draw();
}

function onKeyDown(event) {
  if (event.target === byId("search")) {
    return;
  }
  if (event.key === "/") {
    event.preventDefault();
    byId("search").focus();
  } else if (event.key === "Escape" && choice.place.path !== "") {
    choose({ place: trailPlaces().at(-2) });
  }
}

// A phone's height changes as it scrolls, which need not redraw the map.
function redrawMapOnResize() {
  let drawnSize = "";
  addEventListener("resize", () => {
    const map = byId("treemap");
    const size = `${map.clientWidth}x${map.clientHeight}`;
    if (size !== drawnSize) {
      drawnSize = size;
      drawMap(selection.found, openPlace);
    }
  });
}

// A search looks everywhere, and a click then narrows what it found.
byId("search").oninput = () => {
  choice = { ...EVERYTHING, search: byId("search").value };
  draw();
};
byId("show-all").onclick = () => choose(EVERYTHING);
addEventListener("popstate", restoreChoice);
addEventListener("keydown", onKeyDown);
redrawMapOnResize();
document.querySelectorAll("h1, .blocks td.name").forEach(allowLineBreaks);
document.querySelectorAll("header :is(p, small), #waste :is(p, th)").forEach(keepHyphenatedWords);
restoreChoice();
