// An else-if chain of 1,000 arms. Clang takes only 256 nested braces, so it must stay flat.
#version 460

layout(binding = 0) buffer Data { uint choice; uint result; };

#define ARM(n) else if (choice == n) { result = n * 3u; }
#define FIVE(n) ARM((n)) ARM((n + 1u)) ARM((n + 2u)) ARM((n + 3u)) ARM((n + 4u))
#define TWENTY(n) FIVE(n) FIVE(n + 5u) FIVE(n + 10u) FIVE(n + 15u)
#define HUNDRED(n) TWENTY(n) TWENTY(n + 20u) TWENTY(n + 40u) TWENTY(n + 60u) TWENTY(n + 80u)
#define HALF(n) HUNDRED(n) HUNDRED(n + 100u) HUNDRED(n + 200u) HUNDRED(n + 300u) HUNDRED(n + 400u)

void main() {
    if (choice == 0u) { result = 7u; }
    HALF(1u) HALF(501u)
}
