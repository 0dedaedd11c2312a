// A sandbox that lets no program listen on a port.
import { Server } from "node:net";

export default function noListen() {
  Server.prototype.listen = function () {
    const error = Object.assign(new Error("listen EPERM: operation not permitted 127.0.0.1"), { code: "EPERM" });
    process.nextTick(() => this.emit("error", error));
    return this;
  };
}
