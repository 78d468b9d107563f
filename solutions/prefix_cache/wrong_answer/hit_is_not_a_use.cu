// Mistake: a hit does not count as a use, so the oldest block is evicted even if it is used often.
#include <map>
#include <vector>

extern "C" void solve(const int* tokens, const int* lengths, int* hits, int requests,
                      int max_length, int block_size, int capacity) {
    std::map<std::vector<int>, int> numbers;  // of every block ever seen
    std::map<int, int> last_use;              // of the cached ones
    int clock = 0;
    for (int r = 0; r < requests; ++r) {
        std::vector<int> chain;
        for (int at = 0; at + block_size <= lengths[r]; at += block_size) {
            const int* first = tokens + r * max_length + at;
            std::vector<int> key(first, first + block_size);
            key.push_back(chain.empty() ? -1 : chain.back());
            chain.push_back(numbers.emplace(key, numbers.size()).first->second);
        }
        const int count = chain.size();
        hits[r] = 0;
        while (hits[r] < count && last_use.count(chain[hits[r]])) ++hits[r];
        for (int k = count - 1; k >= 0; --k) last_use.emplace(chain[k], ++clock);
        while (int(last_use.size()) > capacity) {
            auto oldest = last_use.begin();
            for (auto it = last_use.begin(); it != last_use.end(); ++it) {
                if (it->second < oldest->second) oldest = it;
            }
            last_use.erase(oldest);
        }
    }
}
