import heapq

import numpy as np


def reference(arrival, prompt, generate, max_batch, capacity):
    running, started = [], []  # a heap of (the first step after the request, its tokens)
    step = reserved = 0
    for arrives, steps, tokens in np.c_[arrival, generate, prompt + generate].tolist():
        step = max(step, arrives)
        while len(running) == max_batch or reserved + tokens > capacity:
            gone, freed = heapq.heappop(running)
            step, reserved = max(step, gone), reserved - freed
        heapq.heappush(running, (step + steps, tokens))
        reserved += tokens
        started.append(step)
    return {"started": np.array(started), "finished": started + generate - 1}
