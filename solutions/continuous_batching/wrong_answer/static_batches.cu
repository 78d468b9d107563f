// Mistake: no request is admitted until the whole batch has finished.
#include <vector>

extern "C" void solve(const int* arrival, const int* prompt, const int* generate, int* started,
                      int* finished, int N, int max_batch, int capacity) {
    std::vector<int> running;
    int next = 0, reserved = 0;
    for (int step = 0; next < N; ++step) {
        std::vector<int> still;
        for (int r : running) {
            if (finished[r] < step) {
                reserved -= prompt[r] + generate[r];
            } else {
                still.push_back(r);
            }
        }
        running.swap(still);
        if (!running.empty()) continue;
        while (next < N && arrival[next] <= step && int(running.size()) < max_batch &&
               reserved + prompt[next] + generate[next] <= capacity) {
            started[next] = step;
            finished[next] = step + generate[next] - 1;
            reserved += prompt[next] + generate[next];
            running.push_back(next++);
        }
    }
}
