// Declares the functions of cantrip.h and bundle.h that the binding calls.
using System;
using System.Runtime.InteropServices;

namespace Cantrip.Interop;

internal enum Format
{
    Text = 0,
    Json = 1,
}

/// <summary>Every argument is passed as it lies in memory, so no runtime has to convert one or call back.</summary>
internal static class Native
{
#if STATIC_LIBRARY
    private const string Library = "__Internal";
#else
    private const string Library = "cantrip-bundle";
#endif
    private const CallingConvention C = CallingConvention.Cdecl;

    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_version();

    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_bundle_path(int index);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_bundle_add(IntPtr pack, byte[] path);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_bundle_add_file(
        IntPtr pack, byte[] path, byte[] name, byte[] text, nuint length, int isMod);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_bundle_for_play(IntPtr pack, byte[]? shipped);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_bundle_use_native(IntPtr pack);
    [DllImport(Library, CallingConvention = C)]
    internal static extern int cantrip_bundle_has_journal(IntPtr match);

    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_pack_new(IntPtr allocator, IntPtr user);
    [DllImport(Library, CallingConvention = C)]
    internal static extern void cantrip_pack_free(IntPtr pack);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_pack_load(IntPtr pack);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_pack_report(IntPtr pack, Format format);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_pack_describe(IntPtr pack);
    [DllImport(Library, CallingConvention = C)]
    internal static extern int cantrip_pack_test_count(IntPtr pack);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_pack_test_name(IntPtr pack, int index);
    [DllImport(Library, CallingConvention = C)]
    internal static extern long cantrip_pack_name(IntPtr pack, byte[] name);

    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_match_new(IntPtr pack);
    [DllImport(Library, CallingConvention = C)]
    internal static extern void cantrip_match_free(IntPtr match);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_set_players(IntPtr match, int players);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_set_seed(IntPtr match, ulong seed);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_set_option(IntPtr match, byte[] name, byte[] value);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_set_position(IntPtr match, byte[] text, nuint length);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_record(IntPtr match);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_record_hashed(IntPtr match);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_start(IntPtr match);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_match_clone(IntPtr match);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_match_message(IntPtr match);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_list_moves(IntPtr match, int viewer, out int count);
    [DllImport(Library, CallingConvention = C), SuppressGCTransition]
    internal static extern int cantrip_match_move_seat(IntPtr match, int index);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_match_move_text(IntPtr match, int index);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_aim(IntPtr match, int index, long x, long y);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_choose(IntPtr match, int index);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_apply(IntPtr match, int viewer, byte[] text);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_advance(IntPtr match, int ticks);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_suggest(
        IntPtr match, int seat, byte[] bot, ref ulong random, out int index);
    [DllImport(Library, CallingConvention = C), SuppressGCTransition]
    internal static extern Phase cantrip_match_phase(IntPtr match);
    [DllImport(Library, CallingConvention = C)]
    internal static extern int cantrip_match_players(IntPtr match);
    [DllImport(Library, CallingConvention = C)]
    internal static extern long cantrip_match_clock(IntPtr match);
    [DllImport(Library, CallingConvention = C)]
    internal static extern int cantrip_match_won(IntPtr match, int seat);
    [DllImport(Library, CallingConvention = C)]
    internal static extern int cantrip_match_resigned(IntPtr match, int seat);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Ending cantrip_match_ending(IntPtr match);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_view(IntPtr match, int viewer, out IntPtr json);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_position(IntPtr match, out IntPtr text);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_match_journal(IntPtr match);
    [DllImport(Library, CallingConvention = C)]
    internal static extern ulong cantrip_match_checksum(IntPtr match);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_check(IntPtr match);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_test(IntPtr match, int index);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_keep_history(IntPtr match, int commands);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_undo(IntPtr match, int viewer);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_back_out(IntPtr match, int viewer);
    [DllImport(Library, CallingConvention = C)]
    internal static extern int cantrip_match_can_undo(IntPtr match, int viewer);
    [DllImport(Library, CallingConvention = C)]
    internal static extern int cantrip_match_can_back_out(IntPtr match, int viewer);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_save(IntPtr match, out IntPtr bytes, out nuint size);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_save_image(IntPtr match, out IntPtr bytes, out nuint size);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_restore(IntPtr match, byte[] bytes, nuint size);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_restore_trusted(IntPtr match, byte[] bytes, nuint size);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_match_imagine(IntPtr match, int viewer, ulong seed, out IntPtr copy);

    [DllImport(Library, CallingConvention = C), SuppressGCTransition]
    internal static extern ValueKind cantrip_value_type(IntPtr value);
    [DllImport(Library, CallingConvention = C), SuppressGCTransition]
    internal static extern long cantrip_value_integer(IntPtr value);
    [DllImport(Library, CallingConvention = C), SuppressGCTransition]
    internal static extern IntPtr cantrip_value_text(IntPtr value);
    [DllImport(Library, CallingConvention = C), SuppressGCTransition]
    internal static extern long cantrip_value_name(IntPtr value);
    [DllImport(Library, CallingConvention = C), SuppressGCTransition]
    internal static extern int cantrip_value_count(IntPtr value);
    [DllImport(Library, CallingConvention = C), SuppressGCTransition]
    internal static extern IntPtr cantrip_value_at(IntPtr value, int index);
    [DllImport(Library, CallingConvention = C), SuppressGCTransition]
    internal static extern IntPtr cantrip_value_member(IntPtr value, long name);
    [DllImport(Library, CallingConvention = C), SuppressGCTransition]
    internal static extern IntPtr cantrip_value_key(IntPtr value);
    [DllImport(Library, CallingConvention = C), SuppressGCTransition]
    internal static extern IntPtr cantrip_value_base(IntPtr value);

    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_view_new(IntPtr match, int viewer, out IntPtr view);
    [DllImport(Library, CallingConvention = C)]
    internal static extern void cantrip_view_free(IntPtr view);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_view_update(IntPtr view);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_view_get(IntPtr view, int handle);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_view_follow(IntPtr view, IntPtr follower, IntPtr user);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_view_next(IntPtr view, out IntPtr step);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_view_explain(IntPtr view, int handle, long field, out IntPtr answer);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_view_evaluate(IntPtr view, IntPtr expression, int subject, out IntPtr answer);

    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_expression_new(IntPtr pack);
    [DllImport(Library, CallingConvention = C)]
    internal static extern void cantrip_expression_free(IntPtr expression);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_expression_compile(IntPtr expression, byte[] text, byte[]? subject);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_expression_message(IntPtr expression);

    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_search_new(
        IntPtr match, int seat, int playouts, ulong seed, out IntPtr search);
    [DllImport(Library, CallingConvention = C)]
    internal static extern void cantrip_search_free(IntPtr search);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_search_run(IntPtr search, int work);
    [DllImport(Library, CallingConvention = C)]
    internal static extern int cantrip_search_playouts(IntPtr search);
    [DllImport(Library, CallingConvention = C)]
    internal static extern int cantrip_search_move_count(IntPtr search);
    [DllImport(Library, CallingConvention = C)]
    internal static extern int cantrip_search_best(IntPtr search);
    [DllImport(Library, CallingConvention = C)]
    internal static extern int cantrip_search_visits(IntPtr search, int index);
    [DllImport(Library, CallingConvention = C)]
    internal static extern double cantrip_search_value(IntPtr search, int index);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_search_move_text(IntPtr search, int index);

    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_replay_new(IntPtr allocator, IntPtr user);
    [DllImport(Library, CallingConvention = C)]
    internal static extern void cantrip_replay_free(IntPtr replay);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_replay_set_rules(IntPtr replay, IntPtr rules);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_replay_open(IntPtr replay, byte[] name, byte[] text, nuint length);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_replay_pack(IntPtr replay);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_replay_match(IntPtr replay);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_replay_step(IntPtr replay);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_replay_migrate(IntPtr replay, IntPtr match);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_replay_command(IntPtr replay);
    [DllImport(Library, CallingConvention = C)]
    internal static extern Status cantrip_replay_outcome(IntPtr replay);
    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_replay_message(IntPtr replay);

    [DllImport(Library, CallingConvention = C)]
    internal static extern IntPtr cantrip_status_name(Status status);
}
