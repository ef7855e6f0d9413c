# Keeps the .NET SDK from sending telemetry, looking for updates or leaving servers running. The scripts here read it.
# shellcheck shell=sh
export DOTNET_CLI_TELEMETRY_OPTOUT=true
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true
export DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK=true
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false
export DOTNET_ADD_GLOBAL_TOOLS_TO_PATH=false
export DOTNET_NOLOGO=true
export DOTNET_CLI_USE_MSBUILD_SERVER=false
export MSBUILDDISABLENODEREUSE=1
export UseSharedCompilation=false
