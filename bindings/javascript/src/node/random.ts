// Node.js 18 has the system's random source, but not yet under the name that browsers give it.
import { webcrypto } from "node:crypto";

globalThis.crypto ??= webcrypto as Crypto;
