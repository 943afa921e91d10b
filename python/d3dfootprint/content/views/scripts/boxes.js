// Chooses the map's boxes and places them. There is a box only for what there is room to name.
// A box has a `part`, the `place` that it leads to, a `name` and a `rectangle`.

// These three follow from `.box` in page.css.
const LINE_PIXELS = 15;
const SIDE_MARGINS_PIXELS = 10;
const TOP_AND_BOTTOM_PIXELS = 6;

const FRAME_PIXELS = 3;
const LEAST_BOX_AREA_PIXELS = 1600;
const MOST_BOXES_SIDE_BY_SIDE = 120;
// A longer word, such as a hash, may end in an ellipsis. Otherwise it would crowd out the others.
const LONGEST_WORD_PIXELS = 160;

const ruler = document.createElement("canvas").getContext("2d");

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
  const widestPixels = Math.max(...lines.map((line) => namePixels(line, box)));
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
    if (namePixels(lines.at(-1) + word, box) <= widthPixels) {
      lines[lines.length - 1] += word;
    } else {
      lines.push(word);
    }
  }
  return lines;
}

// The name of anything but a file is bold.
function namePixels(text, box) {
  return textPixels(text, box.place.kind === "file" ? 400 : 600);
}

function textPixels(text, weight = 400) {
  ruler.font = `${weight} 12px system-ui, sans-serif`;
  return Math.ceil(ruler.measureText(text).width);
}
