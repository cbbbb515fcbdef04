// The one error type that this package throws.
"use strict";

/** Why a request could not be answered. */
class FallowError extends Error {
  /**
   * @param {{ code: string, message: string, help?: string }} details
   * @param {{ cause?: unknown }} [options]
   */
  constructor({ code, message, help }, options) {
    super(message, options);
    this.name = "FallowError";
    /** A stable name for the kind of error, such as `FALLOW_INVALID_ROOT`. */
    this.code = code;
    /** The remedy. */
    this.help = help;
  }

  /**
   * The error itself when it is a `FallowError`; anything else is a crash.
   * @param {unknown} cause
   * @returns {FallowError}
   */
  static from(cause) {
    if (cause instanceof FallowError) return cause;
    const message = `fallow crashed: ${cause instanceof Error ? cause.message : cause}`;
    return new FallowError({ code: "FALLOW_INTERNAL_ERROR", message }, { cause });
  }
}

exports.FallowError = FallowError;
