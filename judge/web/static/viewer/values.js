// Reading an element's bytes, which the trace gives in hexadecimal.

function half(bits) {
  const exponent = (bits >> 10) & 31, fraction = (bits & 1023) / 1024;
  const size = exponent === 31 ? (fraction ? NaN : Infinity) : exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14;
  return bits >> 15 ? -size : size;
}

export function decode(hex, dtype) {
  const bytes = new DataView(Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16)).buffer);
  if (dtype === "float16") return half(bytes.getUint16(0, true));
  if (dtype === "bfloat16") return decode(`0000${hex.slice(0, 4)}`, "float32");
  const name = dtype[0].toUpperCase() + dtype.slice(1);
  return bytes[`get${dtype.endsWith("int64") ? "Big" : ""}${name}`](0, true);
}

export function format(value, dtype, digits = 6) {
  if (!dtype.includes("float")) return String(value);
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  const size = Math.abs(value);
  if (size && (size < 0.01 || size >= 1e6) && digits < 6) return value.toExponential(0).replace("+", "");
  if (size >= 10 ** digits && size < 1e6) return value.toFixed(0);
  return Object.is(value, -0) ? "-0" : String(Number(value.toPrecision(digits)));
}

// The types that an element of this size can have.
export const typesOf = (size) => [...(size > 1 ? [`float${8 * size}`] : []), `int${8 * size}`, `uint${8 * size}`, ...(size === 2 ? ["bfloat16"] : [])];

// Memory has no types, and the compiler often moves floats as integers. So the values decide too.
export function guessType(size, accesses) {
  const [first, second] = typesOf(size);
  if (size === 1) return second;
  if (accesses.some(({ opcode }) => /\.f(16|32|64)\b/.test(opcode))) return first;
  const seen = accesses.slice(0, 16).flatMap(({ values }) => values).filter((hex) => hex.length >= 2 * size && !/^(0+|f+)$/.test(hex));
  const ordinary = (hex) => Math.abs(Math.log10(Math.abs(decode(hex, first)))) < (size === 2 ? 4 : 30);
  return 2 * seen.filter(ordinary).length > seen.length ? first : second;
}
