// Columns of numbers as text, which is several times faster to send and to decode than an array. Mirrored by packed.go.

const LAST_DIGIT = 40;
const MORE_DIGITS = 93;
const decoder = new TextDecoder();

/**
 * Each number is its difference from the one a row before, with its sign in the lowest bit, in digits of five bits.
 * @param {number[]} numbers @param {number} [columns] 0 for numbers that form no rows
 */
export function pack(numbers, columns = 0) {
  const digits = new Uint8Array(1 + numbers.length * 7);
  let length = 0;
  digits[length++] = LAST_DIGIT + columns;
  for (let i = 0; i < numbers.length; i++) {
    const change = columns && i >= columns ? numbers[i] - numbers[i - columns] : numbers[i];
    let rest = ((change << 1) ^ (change >> 31)) >>> 0;
    for (; rest > 31; rest >>>= 5) digits[length++] = MORE_DIGITS + (rest & 31);
    digits[length++] = LAST_DIGIT + rest;
  }
  return decoder.decode(digits.subarray(0, length));
}
