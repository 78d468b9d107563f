// Wrong when the schedule takes more than 50,000 steps, as with N = 2048, max_batch = 1 and 32
// tokens to generate for each request: the loop stops, and the last requests are never admitted.
#include <cuda_runtime.h>

#include <vector>

constexpr int MAX_STEPS = 50000;

extern "C" void solve(const int* arrival, const int* prompt, const int* generate, int* started,
                      int* finished, int N, int max_batch, int capacity) {
    std::vector<int> running;
    int next = 0, reserved = 0;
    for (int step = 0; step < MAX_STEPS && next < N; ++step) {
        for (int k = static_cast<int>(running.size()) - 1; k >= 0; --k) {
            int r = running[k];
            if (finished[r] >= step) continue;
            reserved -= prompt[r] + generate[r];
            running.erase(running.begin() + k);
        }
        while (next < N && arrival[next] <= step && static_cast<int>(running.size()) < max_batch &&
               reserved + prompt[next] + generate[next] <= capacity) {
            started[next] = step;
            finished[next] = step + generate[next] - 1;
            reserved += prompt[next] + generate[next];
            running.push_back(next++);
        }
    }
}
