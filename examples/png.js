// Writes RGBA pixels as a PNG file.
import { deflateSync, gzipSync } from "node:zlib";

export function encodePng(rgba, width, height) {
  const rowBytes = width * 4;
  // Each row opens with its filter, and 0 is none.
  const rows = Buffer.alloc((rowBytes + 1) * height);
  for (let y = 0; y < height; y++) rows.set(rgba.subarray(y * rowBytes, (y + 1) * rowBytes), y * (rowBytes + 1) + 1);
  const header = Buffer.concat([bigEndian(width), bigEndian(height), Buffer.of(8, 6, 0, 0, 0)]);
  const signature = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
  return Buffer.concat([
    signature,
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", Buffer.of()),
  ]);
}

function chunk(type, data) {
  const body = Buffer.concat([Buffer.from(type), data]);
  // gzip's trailer holds the same CRC that PNG wants. Early releases of Node 20 have no zlib.crc32.
  const checksum = gzipSync(body, { level: 0 }).subarray(-8).readUInt32LE();
  return Buffer.concat([bigEndian(data.length), body, bigEndian(checksum)]);
}

function bigEndian(value) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
