// The first vendor is never closed, so a vendor added after it would land inside the next one.
const DatabaseEntry CopySingle = {
  "Copy", Precision::kSingle, {"COPY_DIMX", "COPY_DIMY", "COPY_VW", "COPY_WPT"}, {
    { // Acme GPUs
      kDeviceTypeGPU, "Acme", {
        { "R1", {
      kDeviceTypeAll, "default", {
        { "default", {
          { kDeviceNameDefault                                        , Params{ 9, 9, 9, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 } },
        } },
      }
    },
  }
};
