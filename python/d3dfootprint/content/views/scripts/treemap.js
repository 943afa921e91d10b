// Draws the map. It has a box only for what it has room to name, and its note gives the rest.

// These three follow from `.box` in page.css.
const LINE_PIXELS = 15;
const SIDE_MARGINS_PIXELS = 10;
const TOP_AND_BOTTOM_PIXELS = 6;

const FRAME_PIXELS = 3;
const LEAST_BOX_AREA_PIXELS = 1600;
const LEAST_LISTED_PARTS = 2;
const MOST_BOXES_SIDE_BY_SIDE = 120;
// A longer word, such as a hash, may end in an ellipsis. Otherwise it would crowd out the others.
const LONGEST_WORD_PIXELS = 160;

const ruler = document.createElement("canvas").getContext("2d");

// Draws the part that is `found`. `onOpen` is called with the place of a box that is clicked.
function drawMap(found, onOpen) {
  const map = byId("treemap");
  map.hidden = found.bytes === 0;
  map.classList.toggle("short", found.members.length === 1);
  map.replaceChildren();
  byId("map-note").textContent = "";
  if (map.hidden) {
    return;
  }
  const whole = { left: 0, top: 0, width: map.clientWidth, height: map.clientHeight };
  const boxes = largestBoxes(found, whole);
  for (const box of boxes) {
    drawBox(box, onOpen);
  }
  byId("map-note").textContent = mapNote(found, boxes);
}

function mapNote(found, boxes) {
  const drawn = boxes.map((box) => box.part);
  const drawnCount = drawn.reduce((count, part) => count + part.members.length, 0);
  const restCount = found.members.length - drawnCount;
  if (restCount === 0) {
    return "";
  }
  const restBytes = found.bytes - sumOf(drawn);
  const share = ONE_DECIMAL.format((100 * restBytes) / found.bytes);
  const rest = `${counted(restCount, "resource")}, ${bytesText(restBytes)} (${share}%)`;
  return `Too small for the map, but in the tables: ${rest}.`;
}

// Fills the whole map with as many of the largest parts as can be named.
function largestBoxes(found, whole) {
  const parts = splitIntoParts(found, leastBytesIn(whole, found.bytes));
  const partsWithBytes = parts.filter((part) => part.bytes > 0);
  const boxes = unplacedBoxes(partsWithBytes, sharedFolder(found));
  while (true) {
    placeBoxes(boxes, whole, 0);
    if (boxes.length === 1 || boxes.every(hasRoomForName)) {
      return boxes;
    }
    boxes.pop();
  }
}

// Returns the boxes inside another, to scale. There are none if too little of it could be named.
function innerBoxes({ part, place, rectangle }, headerLineCount) {
  const headerPixels = headerLineCount * LINE_PIXELS + TOP_AND_BOTTOM_PIXELS;
  const inside = {
    left: rectangle.left + FRAME_PIXELS,
    top: rectangle.top + headerPixels,
    width: rectangle.width - 2 * FRAME_PIXELS,
    height: rectangle.height - headerPixels - FRAME_PIXELS,
  };
  const leastBytes = leastBytesIn(inside, part.bytes);
  if (leastBytes > part.bytes) {
    return [];
  }
  const parts = splitIntoParts(part, leastBytes);
  const largeParts = parts.filter((each) => each.bytes >= leastBytes);
  const boxes = unplacedBoxes(largeParts, folderOf(place.path));
  while (true) {
    const drawnBytes = sumOf(boxes.map((box) => box.part));
    if (drawnBytes < part.bytes * WELL_DESCRIBED_SHARE) {
      return [];
    }
    placeBoxes(boxes, inside, part.bytes - drawnBytes);
    if (boxes.every(hasRoomForName)) {
      return boxes;
    }
    boxes.pop();
  }
}

// Returns the bytes of the smallest box worth drawing, if `bytes` fill a rectangle.
function leastBytesIn({ width, height }, bytes) {
  return (bytes * LEAST_BOX_AREA_PIXELS) / Math.max(width * height, 1);
}

function unplacedBoxes(parts, folder) {
  return parts.slice(0, MOST_BOXES_SIDE_BY_SIDE).map((part) => {
    const place = placeOf(part);
    return { part, place, name: placeName(place, folder) };
  });
}

// Gives each box its `rectangle`, and leaves room for `otherBytes`.
function placeBoxes(boxes, whole, otherBytes) {
  const weights = boxes.map((box) => box.part.bytes);
  if (otherBytes > 0) {
    weights.push(otherBytes);
  }
  const rectangles = divide(whole, weights);
  for (const [index, box] of boxes.entries()) {
    box.rectangle = rectangles[index];
  }
}

function hasRoomForName(box) {
  const room = roomIn(box);
  const lines = wrapped(wordsOf(box.name), box);
  const widestPixels = Math.max(...lines.map((line) => textPixels(line, box)));
  const isWideEnough = Math.min(widestPixels, LONGEST_WORD_PIXELS) <= room.widthPixels;
  return isWideEnough && lines.length <= room.lineCount;
}

function roomIn({ rectangle }) {
  return {
    widthPixels: rectangle.width - SIDE_MARGINS_PIXELS,
    lineCount: Math.floor((rectangle.height - TOP_AND_BOTTOM_PIXELS) / LINE_PIXELS),
  };
}

// Joins words into lines that fit a box.
function wrapped([firstWord = "", ...words], box) {
  const { widthPixels } = roomIn(box);
  const lines = [firstWord];
  for (const word of words) {
    if (textPixels(lines.at(-1) + word, box) <= widthPixels) {
      lines[lines.length - 1] += word;
    } else {
      lines.push(word);
    }
  }
  return lines;
}

function textPixels(text, box) {
  const weight = box.place.kind === "file" ? 400 : 600;
  ruler.font = `${weight} 12px system-ui, sans-serif`;
  return Math.ceil(ruler.measureText(text).width);
}

function drawBox(box, onOpen) {
  const button = newElement("button", "box");
  for (const [side, pixels] of Object.entries(box.rectangle)) {
    button.style[side] = `${pixels}px`;
  }
  button.title = [placeName(box.place, ""), ...detailsOf(box)].join("\n");
  button.ariaLabel = button.title;
  button.onclick = () => onOpen(box.place);
  byId("treemap").append(button);

  if (box.place.kind === "file") {
    button.style.background = colourOf(box.part.members[0].format);
    writeLabel(button, box);
    return;
  }
  const header = wrapped([...wordsOf(box.name), ` ${bytesText(box.part.bytes)}`], box);
  const inner = innerBoxes(box, header.length);
  if (inner.length === 0) {
    button.classList.add("closed");
    button.style.setProperty("--format-stripe", formatStripe(box.part));
    writeLabel(button, box);
    listLargestParts(button, box);
    return;
  }
  button.classList.add("open");
  button.append(...header.map((line) => newElement("span", "label", line)));
  for (const innerBox of inner) {
    drawBox(innerBox, onOpen);
  }
}

// Writes a box's name, and as many of its details as fit.
function writeLabel(button, box) {
  const room = roomIn(box);
  for (const line of wrapped(wordsOf(box.name), box)) {
    button.append(newElement("span", "label", line));
  }
  for (const detail of detailsOf(box)) {
    if (button.childElementCount >= room.lineCount || textPixels(detail, box) > room.widthPixels) {
      break;
    }
    button.append(newElement("span", "detail", detail));
  }
}

// Fills the spare lines of a closed box with the largest things in it.
function listLargestParts(button, box) {
  const room = roomIn(box);
  const spareLineCount = room.lineCount - button.childElementCount - 1; // one is for the stripe
  if (spareLineCount < LEAST_LISTED_PARTS) {
    return;
  }
  const parts = splitAt(box.part, FOLDER_END).slice(0, spareLineCount);
  for (const part of parts) {
    const name = placeName(placeOf(part), folderOf(box.place.path));
    const line = `${bytesText(part.bytes)}  ${name}`;
    if (textPixels(line, box) > room.widthPixels) {
      return;
    }
    button.append(newElement("span", "listed", line));
  }
}

function detailsOf({ part }) {
  if (part.members.length > 1) {
    return [bytesText(part.bytes), counted(part.members.length, "resource")];
  }
  const [resource] = part.members;
  return [bytesText(part.bytes), resource.size, resource.format];
}

// Returns a CSS gradient that shows each format's share of a part.
function formatStripe(part) {
  const bands = [];
  let endPercent = 0;
  for (const { key, bytes } of groupByFormat(part.members)) {
    endPercent += (100 * bytes) / part.bytes;
    bands.push(`${colourOf(key)} 0 ${endPercent}%`);
  }
  return `linear-gradient(to right, ${bands.join(", ")})`;
}
