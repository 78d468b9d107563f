// A libcuda.so.1 that describes one GPU, as the environment says, and can run nothing.
#include <cstdlib>
#include <cstring>

static int setting(const char* name) { return std::atoi(std::getenv(name)); }

template <class T>
static int answer(T* place, T value) {
    *place = value;
    return 0;
}

extern "C" {
int cuInit(unsigned) { return setting("FAKE_INIT"); }
int cuGetErrorName(int, const char** name) { return answer(name, "CUDA_ERROR_FAKE"); }
int cuDriverGetVersion(int* version) { return answer(version, setting("FAKE_DRIVER")); }
int cuDeviceGetCount(int* count) { return answer(count, 1); }
int cuDeviceGet(int* device, int index) { return answer(device, index); }
int cuDeviceGetName(char* name, int, int) { return !std::strcpy(name, "Fake GPU"); }
int cuDeviceGetUuid_v2(char* uuid, int) { return !std::strcpy(uuid, "judge's tests"); }
int cuDeviceTotalMem_v2(size_t* bytes, int) { return answer(bytes, size_t{16} << 30); }

int cuDeviceGetAttribute(int* value, int attribute, int) {
    int architecture = setting("FAKE_ARCHITECTURE");
    if (attribute == 20) return answer(value, setting("FAKE_MODE"));
    if (attribute == 75) return answer(value, architecture / 10);
    return answer(value, attribute == 76 ? architecture % 10 : 1);
}
}
