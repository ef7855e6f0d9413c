// Draws seeds from the system.
using System;

namespace Cantrip.Interop;

internal static class Seeds
{
    /// <summary>
    /// A new Guid comes from the system's secure generator. RandomNumberGenerator would need OpenSSL on Linux, and Mono
    /// finds its class by reflection. The six fixed bits are at different places in the two halves.
    /// </summary>
    internal static ulong Draw()
    {
        byte[] bytes = Guid.NewGuid().ToByteArray();
        return BitConverter.ToUInt64(bytes, 0) ^ BitConverter.ToUInt64(bytes, 8);
    }
}
