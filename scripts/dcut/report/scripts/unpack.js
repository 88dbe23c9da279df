// The page's data, as packing.py wrote it. In all scripts, text only goes into textContent.

const byId = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const counted = (number) => number.toLocaleString("en");

function inflated(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

const unpack = (id) => inflated(id).json();

async function unpackNumbers(id, width) {
  const planes = new Uint8Array(await inflated(id).arrayBuffer());
  const numbers = new Float64Array(planes.length / width);
  const one = new DataView(new ArrayBuffer(8));
  for (let i = 0; i < numbers.length; i++) {
    for (let byte = 0; byte < width; byte++) one.setUint8(byte, planes[byte * numbers.length + i]);
    numbers[i] = one.getFloat64(0);
  }
  return numbers;
}

/** Three significant digits, but all those before the point; empty for NaN. */
function rounded(value) {
  const size = Math.abs(value);
  if (Number.isNaN(value)) return "";
  if (size >= 100 && size < 1e9) return value.toFixed(0);
  const short = Number(value.toPrecision(3));
  return size && (size < 1e-4 || size >= 1e9) ? short.toExponential() : String(short);
}
