#pragma once

// Namespaces as the engine stores them (see docs/format.md), 1,000 s after the epoch. Keys lack the
// namespace's prefix, and ids are cut to three characters.

#include <array>
#include <string_view>

namespace tenure::fuzz {

// A scalar and a set; a nested tree; an alias into a tree; references between trees; a shared
// child; a loose reference.
inline constexpr auto sound_namespaces = std::to_array<std::string_view>({
    R"(
HSET|obj:a|head|scalar sliding:60000|value|7|mtime|1000000|ctime|1000000
HSET|obj:b|ctime|1000000|head|root ~s1 ttl:60000
SADD|raw:b|date:2027-01-02|tuple:9:float:1.5,5:str:x,
PEXPIREAT|obj:a|1060000
PEXPIREAT|obj:b|1060000
PEXPIREAT|raw:b|1060000
)",
    R"(
ZADD|due|1060000|~d1
HSET|obj:a|ctime|1000000|nests|1|head|root ~d1 sliding:60000|tracked|1
HSET|obj:~d1|head|named a
HSET|obj:~d3|head|member ~d1 3 a|owner|~l2|ctime|1000000
HSET|obj:~l2|head|member ~d1 2 a|owner|~d1|ctime|1000000|nests|1
HSET|raw:a|str:k|ref:~l2
HSET|raw:~d3|str:n|1
RPUSH|raw:~l2|ref:~d3|2
HSET|ref:~d3|~l2|1
HSET|ref:~l2|~d1|1
SADD|tree:~d1|~l2|~d3
PEXPIREAT|obj:a|1060000
PEXPIREAT|raw:a|1060000
)",
    R"(
ZADD|due|1060000|~d1
SADD|links:~d1|~l2 b
HSET|obj:a|ctime|1000000|nests|1|head|root ~d1 ttl:60000|tracked|1
HSET|obj:b|head|alias ~l2 a
HSET|obj:~d1|head|named a
HSET|obj:~l2|head|member ~d1 2 a|owner|~d1|ctime|1000000|refrev|r
HSET|raw:a|str:k|ref:~l2
RPUSH|raw:~l2|1
HSET|ref:~l2|~d1|1|b|1
SADD|shared:~d1|~l2
SADD|tree:~d1|~l2
PEXPIREAT|obj:a|1060000
PEXPIREAT|raw:a|1060000
)",
    R"(
ZADD|due|1060000|~l3
SADD|links:~l3|~l2 ~l3|~d1 ~l3
HSET|obj:a|ctime|1000000|nests|1|head|root ~d1 permanent|tracked|1|refrev|r
HSET|obj:b|ctime|1000000|nests|1|head|root ~l3 ttl:60000|tracked|1
HSET|obj:~d1|head|named a
HSET|obj:~l2|head|member ~d1 2 a|owner|~d1|ctime|1000000|refrev|r
HSET|obj:~l3|head|named b
HSET|raw:a|str:k|ref:~l2
RPUSH|raw:b|ref:~l2|ref:~d1
RPUSH|raw:~l2|1
HSET|ref:a|~l3|1
HSET|ref:~l2|~d1|1|~l3|1
SADD|shared:~d1|~l2
SADD|tree:~d1|~l2
PEXPIREAT|obj:b|1060000
PEXPIREAT|raw:b|1060000
)",
    R"(
SADD|links:~l1|~l1 b
HSET|obj:a|ctime|1000000|nests|1|head|root ~l1 permanent|tracked|1|refrev|r
HSET|obj:b|head|alias ~l1 a
HSET|obj:~d3|head|member ~l1 2 a|owner|~l1|ctime|1000000|nests|1
HSET|obj:~l1|head|named a
HSET|obj:~s2|head|member ~l1 3 a|owner|~d3|ctime|1000000
RPUSH|raw:a|ref:~d3|ref:~d3
HSET|raw:~d3|str:k|ref:~s2
SADD|raw:~s2|1
HSET|ref:a|b|1
HSET|ref:~d3|~l1|2
HSET|ref:~s2|~d3|1
SADD|tree:~l1|~d3|~s2
)",
    R"(
ZADD|due|1060000|~d1
SADD|links:~d3|~l2 ~d3
HSET|obj:a|ctime|1000000|nests|1|head|root ~d1 ttl:60000|tracked|1
HSET|obj:b|ctime|1000000|nests|1|head|root ~d3 permanent|tracked|1
HSET|obj:~d1|head|named a
HSET|obj:~d3|head|named b
HSET|obj:~l2|head|member ~d1 2 a|owner|~d1|ctime|1000000|refrev|r
HSET|raw:a|str:k|ref:~l2
HSET|raw:b|str:k|ref:~l2:loose
RPUSH|raw:~l2|1
HSET|ref:~l2|~d1|1|~d3|1
SADD|shared:~d1|~l2
SADD|tree:~d1|~l2
PEXPIREAT|obj:a|1060000
PEXPIREAT|raw:a|1060000
)",
});

// Each is added to each of the above.
inline constexpr auto known_damage = std::to_array<std::string_view>({
    "HSET|obj:a|hold|t 1\nHSET|namespace|policy|ttl:5",
    "HSET|obj:b|head|scalar leased:5\nHSET|obj:~e5|head|lease\nSADD|tree:~e5|b",
    "HSET|obj:a|rev||refrev||nests||tracked||owner||hold||",
    "SET|raw:a|x",
    "SET|ref:a|x\nSET|raw:~l2|x\nSET|tree:~d1|x",
});

}  // namespace tenure::fuzz
