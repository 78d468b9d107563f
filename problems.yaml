format: 1

problems:
  vector_add: {difficulty: easy, points: 10, tags: [indexing]}
  matrix_add: {difficulty: easy, points: 10, tags: [indexing, coalescing], requires: [vector_add]}
  matrix_copy: {difficulty: easy, points: 10, tags: [indexing, bandwidth], requires: [matrix_add]}
  relu: {difficulty: easy, points: 10, tags: [elementwise], requires: [vector_add]}
  leaky_relu: {difficulty: easy, points: 10, tags: [elementwise], requires: [relu]}
  sigmoid: {difficulty: easy, points: 10, tags: [elementwise, numerics], requires: [relu]}
  silu: {difficulty: easy, points: 10, tags: [elementwise, numerics, fusion], requires: [sigmoid]}
  value_clipping: {difficulty: easy, points: 10, tags: [elementwise], requires: [relu]}
  swiglu: {difficulty: easy, points: 10, tags: [elementwise, indexing, llm], requires: [silu]}
  geglu: {difficulty: easy, points: 10, tags: [elementwise, numerics, llm], requires: [swiglu]}
  reverse_array: {difficulty: easy, points: 10, tags: [indexing, races], requires: [vector_add]}
  interleave: {difficulty: easy, points: 10, tags: [indexing, coalescing], requires: [vector_add]}
  color_inversion: {difficulty: easy, points: 10, tags: [indexing, images], requires: [vector_add]}
  rgb_to_grayscale: {difficulty: easy, points: 10, tags: [indexing, images], requires: [color_inversion]}
  rainbow_table: {difficulty: easy, points: 10, tags: [integers, registers], requires: [vector_add]}
  jacobi_stencil: {difficulty: easy, points: 10, tags: [stencil, indexing], requires: [matrix_add]}
  saxpy: {difficulty: easy, points: 10, tags: [bandwidth, elementwise], requires: [vector_add]}
  matrix_transpose: {difficulty: easy, points: 10, tags: [coalescing, shared-memory], requires: [matrix_add, block_reverse]}
  aos_to_soa: {difficulty: medium, points: 20, tags: [coalescing, layout], requires: [matrix_transpose]}
  branch_divergence: {difficulty: medium, points: 20, tags: [divergence, warps], requires: [rainbow_table]}
  reduction: {difficulty: medium, points: 20, tags: [shared-memory, atomics, shuffles], requires: [vector_add]}
  dot_product: {difficulty: medium, points: 20, tags: [reduction, fusion], requires: [reduction]}
  mean_squared_error: {difficulty: medium, points: 20, tags: [reduction, numerics], requires: [dot_product]}
  count_equal: {difficulty: medium, points: 20, tags: [reduction, atomics], requires: [reduction]}
  histogram: {difficulty: medium, points: 20, tags: [atomics, shared-memory], requires: [count_equal]}
  row_sums: {difficulty: medium, points: 20, tags: [reduction, indexing, shuffles], requires: [reduction, matrix_add]}
  gemv: {difficulty: medium, points: 20, tags: [coalescing, shuffles], requires: [row_sums, dot_product]}
  spmv_csr: {difficulty: medium, points: 20, tags: [sparse, load-balance, shuffles], requires: [gemv]}
  softmax: {difficulty: medium, points: 20, tags: [reduction, numerics], requires: [reduction]}
  cross_entropy: {difficulty: medium, points: 20, tags: [reduction, numerics, shuffles], requires: [softmax, row_sums]}
  convolution_1d: {difficulty: medium, points: 20, tags: [stencil, shared-memory], requires: [matrix_transpose]}
  matrix_multiplication: {difficulty: medium, points: 20, tags: [tiling, shared-memory], requires: [matrix_transpose]}
  prefix_sum: {difficulty: medium, points: 20, tags: [scan, shared-memory, shuffles], requires: [reduction]}
  stream_compaction: {difficulty: medium, points: 20, tags: [scan, shuffles], requires: [prefix_sum]}
  segmented_prefix_sum: {difficulty: hard, points: 40, tags: [scan, shuffles], requires: [prefix_sum]}
  layer_norm: {difficulty: medium, points: 20, tags: [reduction, normalization, inference], requires: [reduction]}
  rms_norm: {difficulty: medium, points: 20, tags: [reduction, normalization, inference], requires: [reduction]}
  batch_norm: {difficulty: medium, points: 20, tags: [reduction, normalization, coalescing], requires: [layer_norm]}
  row_softmax: {difficulty: medium, points: 20, tags: [reduction, numerics, inference], requires: [softmax]}
  rope: {difficulty: easy, points: 10, tags: [indexing, inference], requires: [vector_add]}
  convolution_2d: {difficulty: medium, points: 20, tags: [stencil, shared-memory], requires: [convolution_1d]}
  gaussian_blur: {difficulty: medium, points: 20, tags: [stencil, shared-memory], requires: [convolution_2d]}
  max_pool_2d: {difficulty: medium, points: 20, tags: [stencil, indexing], requires: [thread_index]}
  batched_matmul: {difficulty: medium, points: 20, tags: [tiling, shared-memory], requires: [matrix_multiplication]}
  conv2d_nchw: {difficulty: hard, points: 40, tags: [stencil, tiling], requires: [convolution_2d, matrix_multiplication]}
  gemm_fp16: {difficulty: hard, points: 40, tags: [tiling, tensor-cores, numerics], requires: [matrix_multiplication]}
  merge: {difficulty: medium, points: 20, tags: [sorting, shared-memory], requires: [block_reverse]}
  sort: {difficulty: hard, points: 40, tags: [sorting, shared-memory], requires: [merge]}
  radix_sort: {difficulty: hard, points: 40, tags: [sorting, scan, warps], requires: [stream_compaction, histogram]}
  top_k: {difficulty: hard, points: 40, tags: [sorting, atomics, inference], requires: [sort, histogram]}
  attention: {difficulty: hard, points: 40, tags: [attention, tiling, inference], requires: [row_softmax, matrix_multiplication]}
  causal_attention: {difficulty: hard, points: 40, tags: [attention, tiling, inference], requires: [attention]}
  flash_attention: {difficulty: hard, points: 40, tags: [attention, tiling, inference], requires: [attention]}
  paged_attention: {difficulty: hard, points: 40, tags: [attention, shuffles, inference], requires: [flash_attention]}
  multi_head_attention: {difficulty: hard, points: 40, tags: [attention, tiling, inference], requires: [attention, batched_matmul]}
  thread_index: {difficulty: easy, points: 10, tags: [indexing]}
  device_query: {difficulty: easy, points: 10, tags: [host]}
  host_vector_add: {difficulty: easy, points: 10, tags: [host, transfers], requires: [vector_add]}
  error_handling: {difficulty: easy, points: 10, tags: [host], requires: [host_vector_add]}
  pinned_transfer: {difficulty: easy, points: 10, tags: [host, transfers], requires: [host_vector_add]}
  unified_memory: {difficulty: easy, points: 10, tags: [host, transfers], requires: [host_vector_add]}
  stream_overlap: {difficulty: medium, points: 20, tags: [host, streams, transfers], requires: [pinned_transfer]}
  event_dependencies: {difficulty: medium, points: 20, tags: [host, streams], requires: [stream_overlap]}
  stream_callback: {difficulty: medium, points: 20, tags: [host, streams], requires: [stream_overlap]}
  graph_replay: {difficulty: medium, points: 20, tags: [host, streams, graphs], requires: [stream_overlap]}
  offset_copy: {difficulty: easy, points: 10, tags: [coalescing, alignment], requires: [vector_add]}
  block_reverse: {difficulty: easy, points: 10, tags: [shared-memory], requires: [vector_add]}
  stencil_constant: {difficulty: medium, points: 20, tags: [stencil, constant-memory, shared-memory], requires: [block_reverse]}
  segment_sums: {difficulty: medium, points: 20, tags: [reduction, load-balance], requires: [reduction]}
  blas_gemm: {difficulty: medium, points: 20, tags: [host, libraries], requires: [matrix_multiplication]}
  fix_the_race: {difficulty: easy, points: 10, tags: [debugging, shared-memory, atomics], requires: [block_reverse]}
  fix_the_overrun: {difficulty: easy, points: 10, tags: [debugging, indexing], requires: [thread_index]}
  ring_allreduce: {difficulty: medium, points: 20, tags: [collectives], requires: [vector_add]}
  strided_op: {difficulty: medium, points: 20, tags: [streams, indexing], requires: [event_dependencies]}
  continuous_batching: {difficulty: medium, points: 20, tags: [host, inference]}
  kv_block_manager: {difficulty: medium, points: 20, tags: [host, inference], requires: [continuous_batching]}
  prefix_cache: {difficulty: medium, points: 20, tags: [host, inference], requires: [kv_block_manager]}
  reduce_no_divergence: {difficulty: easy, points: 10, tags: [reduction, divergence, warps], requires: [reduction]}
  reduce_no_conflicts: {difficulty: easy, points: 10, tags: [reduction, shared-memory], requires: [reduce_no_divergence]}
  reduce_first_add: {difficulty: easy, points: 10, tags: [reduction, indexing], requires: [reduce_no_conflicts]}
  reduce_warp_shuffle: {difficulty: medium, points: 20, tags: [reduction, shuffles, warps], requires: [reduce_first_add]}
  event_timing: {difficulty: easy, points: 10, tags: [host, streams], requires: [vector_add]}
  find_the_bottleneck: {difficulty: medium, points: 20, tags: [debugging, coalescing, fusion], requires: [reduction, matrix_add]}
  fix_the_deadlock: {difficulty: medium, points: 20, tags: [debugging, warps, shared-memory], requires: [fix_the_race, reduction]}
  nested_launch: {difficulty: medium, points: 20, tags: [load-balance, indexing], requires: [vector_add]}
  multi_gpu_saxpy: {difficulty: medium, points: 20, tags: [host, streams, transfers], requires: [saxpy, stream_overlap]}
  peer_halo_exchange: {difficulty: hard, points: 40, tags: [host, streams, stencil], requires: [multi_gpu_saxpy, event_dependencies, jacobi_stencil]}
  collective_allreduce: {difficulty: medium, points: 20, tags: [host, collectives, libraries], requires: [ring_allreduce, multi_gpu_saxpy]}
  texture_resize: {difficulty: medium, points: 20, tags: [images, host], requires: [matrix_add]}
  histogram_equalization: {difficulty: medium, points: 20, tags: [images, atomics, scan], requires: [histogram, prefix_sum]}
  count_equal_2d: {difficulty: easy, points: 10, tags: [reduction, indexing], requires: [count_equal]}
  count_equal_3d: {difficulty: medium, points: 20, tags: [reduction, bandwidth], requires: [count_equal_2d]}
  subarray_sum: {difficulty: medium, points: 20, tags: [reduction, alignment], requires: [reduction, count_equal_3d]}
  subarray_sum_2d: {difficulty: medium, points: 20, tags: [reduction, indexing, coalescing], requires: [subarray_sum]}
  subarray_sum_3d: {difficulty: medium, points: 20, tags: [reduction, indexing], requires: [subarray_sum_2d]}
  max_window_sum: {difficulty: medium, points: 20, tags: [scan, reduction], requires: [prefix_sum]}
  monte_carlo: {difficulty: easy, points: 10, tags: [reduction, numerics], requires: [reduction]}
  dot_product_fp16: {difficulty: medium, points: 20, tags: [reduction, numerics, bandwidth], requires: [dot_product]}
  dequantize: {difficulty: easy, points: 10, tags: [elementwise, indexing, inference], requires: [matrix_add]}
  ppo_loss: {difficulty: medium, points: 20, tags: [reduction, fusion, llm], requires: [mean_squared_error]}
  dpo_loss: {difficulty: medium, points: 20, tags: [reduction, numerics, llm], requires: [mean_squared_error, softmax]}
  grpo_loss: {difficulty: medium, points: 20, tags: [reduction, normalization, llm], requires: [ppo_loss]}
  spmv_dense: {difficulty: medium, points: 20, tags: [sparse, coalescing], requires: [gemv]}
  convolution_3d: {difficulty: medium, points: 20, tags: [stencil, shared-memory, registers], requires: [convolution_2d]}
  causal_conv1d: {difficulty: medium, points: 20, tags: [stencil, registers, llm], requires: [convolution_1d]}
  residual_rms_norm: {difficulty: medium, points: 20, tags: [reduction, normalization, fusion], requires: [rms_norm, layer_norm]}
  group_norm: {difficulty: medium, points: 20, tags: [reduction, normalization], requires: [layer_norm]}
  token_embedding: {difficulty: medium, points: 20, tags: [indexing, normalization, inference], requires: [layer_norm]}
  linear_recurrence: {difficulty: medium, points: 20, tags: [scan, shuffles], requires: [prefix_sum]}
  gae_scan: {difficulty: medium, points: 20, tags: [scan, shuffles], requires: [linear_recurrence]}
  selective_scan: {difficulty: hard, points: 40, tags: [scan, shuffles, inference], requires: [linear_recurrence]}
  moe_gating: {difficulty: medium, points: 20, tags: [reduction, shuffles, inference], requires: [row_sums, row_softmax]}
  top_p_sampling: {difficulty: hard, points: 40, tags: [reduction, numerics, inference], requires: [softmax]}
  speculative_verify: {difficulty: medium, points: 20, tags: [reduction, scan, inference], requires: [prefix_sum]}
  nearest_neighbor: {difficulty: medium, points: 20, tags: [tiling, shared-memory], requires: [reduction]}
  boids: {difficulty: hard, points: 40, tags: [atomics, indexing], requires: [nearest_neighbor, histogram]}
  k_means: {difficulty: hard, points: 40, tags: [atomics, shared-memory], requires: [nearest_neighbor, histogram]}
  layer_norm_backward: {difficulty: medium, points: 20, tags: [reduction, normalization, atomics], requires: [layer_norm]}
  nbody: {difficulty: medium, points: 20, tags: [tiling, shared-memory], requires: [matrix_multiplication]}
  batched_matmul_fp16: {difficulty: hard, points: 40, tags: [tiling, tensor-cores, alignment], requires: [batched_matmul, gemm_fp16]}
  spmm_dense: {difficulty: medium, points: 20, tags: [sparse, tiling], requires: [matrix_multiplication]}
  matmul_int8: {difficulty: medium, points: 20, tags: [tiling, integers, inference], requires: [matrix_multiplication]}
  matmul_int4: {difficulty: hard, points: 40, tags: [tiling, tensor-cores, inference], requires: [gemm_fp16]}
  matrix_power: {difficulty: medium, points: 20, tags: [tiling, host], requires: [matrix_multiplication]}
  swiglu_mlp: {difficulty: medium, points: 20, tags: [tiling, fusion, llm], requires: [swiglu, matrix_multiplication]}
  lora_linear: {difficulty: medium, points: 20, tags: [tiling, coalescing, llm], requires: [matrix_multiplication]}
  least_squares: {difficulty: hard, points: 40, tags: [reduction, atomics], requires: [matrix_multiplication, reduction]}
  logistic_regression: {difficulty: hard, points: 40, tags: [reduction, numerics, host], requires: [gemv, sigmoid, least_squares]}
  fft: {difficulty: hard, points: 40, tags: [numerics, registers, bandwidth], requires: [matrix_transpose]}
  fft_2d: {difficulty: hard, points: 40, tags: [numerics, shared-memory, coalescing], requires: [fft, matrix_transpose]}
  all_pairs_paths: {difficulty: hard, points: 40, tags: [tiling, shared-memory, races], requires: [matrix_multiplication]}
  grid_bfs: {difficulty: hard, points: 40, tags: [atomics, races, host], requires: [stream_compaction]}
  alibi_attention: {difficulty: medium, points: 20, tags: [attention, fusion, tiling], requires: [attention]}
  cross_attention: {difficulty: hard, points: 40, tags: [attention, tiling, inference], requires: [multi_head_attention, flash_attention]}
  grouped_query_attention: {difficulty: hard, points: 40, tags: [attention, tiling, inference], requires: [flash_attention]}
  sliding_window_attention: {difficulty: hard, points: 40, tags: [attention, stencil, tiling], requires: [flash_attention]}
  sink_attention: {difficulty: hard, points: 40, tags: [attention, tiling, inference], requires: [sliding_window_attention, causal_attention]}
  decaying_attention: {difficulty: hard, points: 40, tags: [attention, scan, tiling], requires: [causal_attention, prefix_sum]}
  linear_attention: {difficulty: hard, points: 40, tags: [attention, tiling, atomics], requires: [attention]}
  flash_decoding: {difficulty: hard, points: 40, tags: [attention, reduction, inference], requires: [flash_attention]}
  int8_kv_attention: {difficulty: hard, points: 40, tags: [attention, bandwidth, inference], requires: [flash_decoding]}
  attention_backward: {difficulty: hard, points: 40, tags: [attention, tiling], requires: [attention]}
  adder_transformer: {difficulty: medium, points: 20, tags: [attention, inference, llm], requires: [rope, rms_norm, softmax]}
  gemm_async_pipeline: {difficulty: medium, points: 20, tags: [tiling, shared-memory], requires: [matrix_multiplication]}
  gemm_bf16: {difficulty: hard, points: 40, tags: [tiling, tensor-cores, shared-memory], requires: [gemm_fp16, gemm_async_pipeline]}
  gemm_hopper: {difficulty: hard, points: 40, tags: [tiling, tensor-cores, hopper-only], requires: [gemm_bf16]}
  conv2d_tensor_cores: {difficulty: hard, points: 40, tags: [stencil, tiling, tensor-cores], requires: [conv2d_nchw, gemm_bf16]}
  flash_attention_fp16: {difficulty: hard, points: 40, tags: [attention, tensor-cores, inference], requires: [flash_attention, gemm_bf16]}
  gpt2_block: {difficulty: hard, points: 40, tags: [attention, normalization, llm], requires: [multi_head_attention, layer_norm]}
  llama_block: {difficulty: hard, points: 40, tags: [attention, normalization, llm], requires: [gpt2_block, grouped_query_attention, rope, swiglu_mlp]}

tracks:
  first_steps:
    title: First steps
    problems: [vector_add, thread_index, matrix_add, relu, leaky_relu, value_clipping,
      reverse_array, interleave, color_inversion, rgb_to_grayscale, matrix_copy, rainbow_table,
      fix_the_overrun, block_reverse, fix_the_race, matrix_transpose, reduction, softmax,
      matrix_multiplication, convolution_1d]
  kernel_engineer:
    title: From beginner to kernel engineer
    problems: [vector_add, thread_index, matrix_add, fix_the_overrun, host_vector_add, event_timing,
      saxpy, offset_copy, block_reverse, fix_the_race, matrix_transpose, rainbow_table,
      branch_divergence, reduction, reduce_no_divergence, reduce_no_conflicts, reduce_first_add,
      reduce_warp_shuffle, fix_the_deadlock, find_the_bottleneck, count_equal, histogram,
      prefix_sum, stream_compaction, radix_sort, softmax, row_softmax, layer_norm,
      layer_norm_backward, convolution_1d, matrix_multiplication, pinned_transfer, stream_overlap,
      gemm_async_pipeline, gemm_fp16, gemm_bf16, attention, flash_attention, flash_decoding,
      flash_attention_fp16]
  cuda_tutorial:
    title: Along CUDATutorial's chapters
    problems: [vector_add, host_vector_add, event_timing, matrix_multiplication, reduction,
      find_the_bottleneck, reduce_no_divergence, reduce_no_conflicts, reduce_first_add,
      reduce_warp_shuffle, dot_product, thread_index, batched_matmul, gemm_async_pipeline,
      gemm_fp16, convolution_2d, conv2d_nchw, conv2d_tensor_cores, continuous_batching,
      paged_attention, kv_block_manager, prefix_cache, flash_attention, row_softmax]
  musa_weeks:
    title: The six MUSA weeks
    problems: [thread_index, device_query, vector_add, host_vector_add, error_handling,
      pinned_transfer, event_timing, unified_memory, stream_overlap, event_dependencies,
      graph_replay, stream_callback, branch_divergence, reduction, reduce_warp_shuffle,
      nested_launch, segment_sums, row_sums, saxpy, offset_copy, aos_to_soa, matrix_transpose,
      block_reverse, stencil_constant, matrix_multiplication, blas_gemm, fix_the_overrun,
      fix_the_race, fix_the_deadlock, ring_allreduce, multi_gpu_saxpy, collective_allreduce,
      strided_op]
  parallel_patterns:
    title: Parallel patterns
    problems: [dot_product, mean_squared_error, monte_carlo, dot_product_fp16, count_equal,
      count_equal_2d, count_equal_3d, subarray_sum, subarray_sum_2d, subarray_sum_3d, histogram,
      prefix_sum, max_window_sum, stream_compaction, segmented_prefix_sum, linear_recurrence, merge,
      sort, radix_sort, gemv, spmv_dense, spmv_csr, spmm_dense]
  images:
    title: Images and stencils
    problems: [jacobi_stencil, convolution_2d, gaussian_blur, max_pool_2d, texture_resize,
      histogram_equalization, convolution_3d, conv2d_nchw]
  scientific:
    title: Simulation, graphs and numerical methods
    problems: [nbody, nearest_neighbor, k_means, boids, grid_bfs, all_pairs_paths, matrix_power,
      least_squares, logistic_regression, fft, fft_2d]
  several_gpus:
    title: Streams and several GPUs
    problems: [stream_overlap, event_dependencies, graph_replay, multi_gpu_saxpy,
      peer_halo_exchange, ring_allreduce, collective_allreduce]
  llm_inference:
    title: Kernels for LLM inference
    problems: [sigmoid, silu, swiglu, geglu, rope, rms_norm, layer_norm, residual_rms_norm,
      token_embedding, row_softmax, top_k, top_p_sampling, moe_gating, gemv, batched_matmul,
      swiglu_mlp, lora_linear, dequantize, matmul_int8, causal_conv1d, selective_scan,
      speculative_verify, continuous_batching, kv_block_manager, prefix_cache, adder_transformer,
      gpt2_block, llama_block]
  attention:
    title: Attention
    problems: [attention, causal_attention, alibi_attention, multi_head_attention, flash_attention,
      cross_attention, grouped_query_attention, sliding_window_attention, sink_attention,
      linear_attention, decaying_attention, flash_decoding, int8_kv_attention, paged_attention]
  training:
    title: Kernels for training
    problems: [cross_entropy, batch_norm, group_norm, layer_norm_backward, attention_backward,
      ppo_loss, dpo_loss, grpo_loss, gae_scan]
  tensor_cores:
    title: Tensor cores. The last problem needs a Hopper GPU
    problems: [gemm_fp16, batched_matmul_fp16, matmul_int4, gemm_async_pipeline, gemm_bf16,
      conv2d_tensor_cores, flash_attention_fp16, gemm_hopper]
