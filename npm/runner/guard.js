// Keeps a well-meaning example off the network. It can reach only the ports that its own processes opened. This is no
// security boundary: an addon or another program goes around it.
"use strict";

const dgram = require("node:dgram");
const dns = require("node:dns");
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const net = require("node:net");
const { resolve } = require("node:path");
const { below, inScratch, note } = require("./scratch.js");

const LOCAL = /^(localhost|(::ffff:)?127(\.\d+){3}|::1?|0\.0\.0\.0|)$/i;

/** @param {string} target */
function refusal(target) {
  note({ network: target });
  return Object.assign(new Error(`fallow keeps examples off the network: ${target}`), { code: "ENETUNREACH" });
}

/**
 * @param {any} owner
 * @param {string} name
 * @param {(original: (...args: any[]) => any, args: any[], self: any) => unknown} replacement
 */
function wrap(owner, name, replacement) {
  const original = owner[name];
  /** @this {unknown} */
  function wrapped(/** @type {unknown[]} */ ...args) {
    return replacement(original.bind(this), args, this);
  }
  // `util.promisify` reads symbols on the function.
  owner[name] = Object.defineProperties(wrapped, Object.getOwnPropertyDescriptors(original));
}

/**
 * @param {"tcp" | "udp"} protocol
 * @param {unknown} port
 */
const markOf = (protocol, port) => inScratch(`ports/${protocol}-${Number(port)}`);

/**
 * @param {"tcp" | "udp"} protocol
 * @param {string | undefined} host
 * @param {unknown} port
 */
function check(protocol, host, port) {
  const isOwn = LOCAL.test(host ?? "") && fs.existsSync(markOf(protocol, port));
  return isOwn ? undefined : refusal(`${host || "localhost"}:${port}`);
}

wrap(net.Server.prototype, "listen", (listen, args, server) => {
  const mark = () => server.address()?.port && fs.writeFileSync(markOf("tcp", server.address().port), "");
  server.prependOnceListener("listening", mark);
  listen(...args);
  mark();
  return server;
});

// TLS, HTTP and fetch all connect through here.
wrap(net.Socket.prototype, "connect", (connect, args, socket) => {
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  const positional = Number.isNaN(Number(first?.toString?.())) ? { path: first } : { port: first, host: second };
  const { path, host, port } = typeof first === "object" ? first : positional;
  const isOwnPath = path && below(inScratch(""), resolve(path)) !== undefined;
  const error = path ? !isOwnPath && refusal(path) : check("tcp", typeof host === "string" ? host : undefined, port);
  if (!error) return connect(...args);
  // Writes then wait for the connection instead of failing with an error of their own.
  socket.connecting = true;
  setImmediate(() => socket.destroy(error));
  return socket;
});

wrap(dgram.Socket.prototype, "bind", (bind, args, socket) => {
  socket.prependOnceListener("listening", () => fs.writeFileSync(markOf("udp", socket.address().port), ""));
  return bind(...args);
});

for (const name of ["connect", "send"]) {
  wrap(dgram.Socket.prototype, name, (original, args) => {
    // `send` may have an offset and a length before the port. On a connected socket it has no port.
    const numbers = args.slice(name === "send" ? 1 : 0).filter((it) => it !== undefined && typeof it !== "function");
    const hasRange = name === "send" && typeof numbers[1] === "number";
    const [port, host] = numbers.slice(hasRange ? 2 : 0);
    const error = port !== undefined && check("udp", host, port);
    if (error) throw error;
    return original(...args);
  });
}

for (const api of [dns, dns.promises]) {
  for (const owner of [api, api.Resolver.prototype]) {
    for (const name of Object.getOwnPropertyNames(owner).filter((it) => /^(lookup|resolve|reverse)/.test(it))) {
      wrap(owner, name, (original, args) => {
        const host = String(args[0] ?? "");
        if (name === "lookup" && (LOCAL.test(host) || net.isIP(host))) return original(...args);
        return api === dns ? process.nextTick(args.at(-1), refusal(host)) : Promise.reject(refusal(host));
      });
    }
  }
}

syncBuiltinESMExports();
