#include "store/wire_peer.h"

#include <sys/socket.h>
#include <sys/un.h>

#include <stdexcept>

#include "support/resp.h"

namespace tenure::test {

std::string Frame::bytes() const {
  std::string all = header + body;
  for (const Frame& item : items) all += item.bytes();
  return all;
}

WirePeer::WirePeer(const std::string& socket_path)
    : stream_(fdopen(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "r")) {
  if (stream_ == nullptr) throw std::runtime_error("cannot make a socket");
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  socket_path.copy(address.sun_path, sizeof address.sun_path - 1);
  const timeval patience{.tv_sec = 30, .tv_usec = 0};
  setsockopt(fileno(stream_), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  if (connect(fileno(stream_), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    std::fclose(stream_);
    throw std::runtime_error("cannot connect to " + socket_path);
  }
}

WirePeer::~WirePeer() { std::fclose(stream_); }

void WirePeer::send(const std::vector<std::string>& words) {
  const std::string request = encode(words);
  if (::send(fileno(stream_), request.data(), request.size(), MSG_NOSIGNAL) !=
      std::ssize(request)) {
    throw std::runtime_error("cannot send " + words[0]);
  }
}

Frame WirePeer::receive() {
  Frame frame;
  while (!frame.header.ends_with("\r\n")) frame.header += next_byte();
  const char type = frame.header[0];
  const bool is_bulk = type == '$' || type == '=';
  if (!is_bulk && type != '*' && type != '~' && type != '%') return frame;
  const int size = std::stoi(frame.header.substr(1));
  if (is_bulk) {
    for (int i = 0; size >= 0 && i < size + 2; ++i) frame.body += next_byte();
  } else {
    for (int i = 0; i < size * (type == '%' ? 2 : 1); ++i) frame.items.push_back(receive());
  }
  return frame;
}

char WirePeer::next_byte() {
  const int byte = std::fgetc(stream_);
  if (byte == EOF) throw std::runtime_error("the server did not finish its reply");
  return static_cast<char>(byte);
}

}  // namespace tenure::test
