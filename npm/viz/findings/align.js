// Pairs the lines of two copies along their longest common subsequence, whatever their indent.

/**
 * @template {{ text: string }} Line
 * @param {Line[]} left
 * @param {Line[]} right
 * @returns {{ left?: Line, right?: Line, isSame: boolean }[]}
 */
function align(left, right) {
  const [a, b] = [left, right].map((lines) => lines.map((line) => line.text.trim()));
  const common = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      common[i][j] = a[i] === b[j] ? common[i + 1][j + 1] + 1 : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const pairs = [];
  for (let [i, j] = [0, 0]; i < a.length || j < b.length; ) {
    const hasBoth = i < a.length && j < b.length;
    // Two lines that differ share a row when that loses no later match.
    if (hasBoth && (a[i] === b[j] || common[i + 1][j + 1] === common[i][j])) pairs.push({ isSame: a[i] === b[j], left: left[i++], right: right[j++] });
    else if (j === b.length || (hasBoth && common[i + 1][j] >= common[i][j + 1])) pairs.push({ isSame: false, left: left[i++] });
    else pairs.push({ isSame: false, right: right[j++] });
  }
  return pairs;
}

module.exports = { align };
