def harness(call, draws, seed, sampled_token):
    for offset in range(0, 4 * draws, 4):
        call.solve(seed=seed.address + offset, sampled_token=sampled_token.address + offset)
        call.runtime("DeviceSynchronize")
