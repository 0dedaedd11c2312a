// Wine 8 fails a socket that sets keep-alive. Windows Node preloads this file, which skips that option.
process.binding("tcp_wrap").TCP.prototype.setKeepAlive = () => 0;
