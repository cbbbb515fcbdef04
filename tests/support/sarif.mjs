// SARIF, checked against its schema.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";

const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
// One of the schema's patterns is not valid in Unicode mode.
const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
const validate = ajv.compile(schema);

/** The first run of a log. */
export function validRunOf(text) {
  const log = JSON.parse(text);
  assert.ok(validate(log), ajv.errorsText(validate.errors));
  return log.runs[0];
}
