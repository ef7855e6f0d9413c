/* The table of the file's fields: what each measures, and which figures and mechanics it becomes.
 *
 * Rows apply from the top. Their statements are those of the overlay, which doc/import.md describes.
 * `when $x + 1` asks whether x is there at all, even as 0. */
#include "import/import.h"

// clang-format off
#define ROW(where, ...) {.roles = (where), __VA_ARGS__}
#define CARD ROLE_CARD
#define NOWHERE 0
#define UNIT ROLES_UNIT
#define PROJECTILE ROLES_PROJECTILE
#define EXPLOSIVE (ROLE_BOMB | ROLE_BURST)
#define THROWN (ROLE_MISSILE | ROLE_BLAST | ROLE_RAIN)

#define GROUP(radius) "with summons_group($unit(summonCharacterData), $summonNumber, " radius ", $summonDeployDelay)"
#define IS_BOMB(key) "unless $" key ".hitpoints; unless $" key ".speed; unless $" key ".lifeTime; "

/* The damage with which the area from a bottle opens. */
#define STING "deathAreaEffectData.spawnAreaEffectObjectData"

/* A buff that stops everything is a stun. */
#define STUN(key, time)                                                                                                \
  "when $" key ".speedMultiplier + $" key ".hitSpeedMultiplier + $" key ".spawnSpeedMultiplier == 0;"                  \
  "uses $" key ".speedMultiplier $" key ".hitSpeedMultiplier $" key ".spawnSpeedMultiplier; with stuns($" time ")"
#define BUFF(key, time) "with buffs($buff(" key "), $" time ")"

const FieldRow import_fields[] = {
  /* ---- Cards ---- */
  ROW(CARD, "manaCost", MEASURE_COST, .required = CARD),
  ROW(CARD, "rarity", MEASURE_RARITY, .guess = "common"),
  ROW(CARD, .rule = "cost $manaCost; rarity $rarity"),
  ROW(CARD, "summonNumber", MEASURE_COUNT, .usual = "1"),
  ROW(CARD, "summonRadius", MEASURE_DISTANCE),
  ROW(CARD, "summonDeployDelay", MEASURE_TIME, .usual = "0"),
  ROW(CARD, "summonCharacterSecondCount", MEASURE_COUNT, .usual = "1"),
  ROW(CARD, "summonCharacterSecondData", MEASURE_OBJECT,
   .rule = "with summons_mixed($unit(summonCharacterData), $summonNumber, $unit(summonCharacterSecondData),"
   " $summonCharacterSecondCount, $summonRadius, $summonDeployDelay)"),
  ROW(CARD, "summonCharacterData", MEASURE_OBJECT,
   .rule = IS_BOMB("summonCharacterData") "kind spell; with casts($bomb(summonCharacterData))"),
  ROW(CARD, "summonCharacterData", .rule = "when $summonNumber == 1; when $rarity == champion;"
   "uses $summonNumber $summonRadius $summonDeployDelay; with summons_champion($unit(summonCharacterData))"),
  ROW(CARD, "summonCharacterData", .rule = "when $summonNumber == 1;"
   "uses $summonNumber $summonRadius $summonDeployDelay; with summons($unit(summonCharacterData))"),
  ROW(CARD, "summonCharacterData", .rule = "when $summonNumber and $summonRadius + 1;" GROUP("$summonRadius")),
  ROW(CARD, "summonCharacterData", .rule = "when $summonNumber == 2;" GROUP("0.5tiles")),
  ROW(CARD, "summonCharacterData", .rule = "when $summonNumber == 3;" GROUP("huddle")),
  ROW(CARD, "summonCharacterData", .rule = "when $summonNumber;" GROUP("1tiles")
   "; lacks \"nothing gives summonRadius, and 1tiles is a guess\""),
  ROW(CARD, .rule = "when $summonCharacterData.hitpoints; unless $summonCharacterData.speed;"
   "footprint ${(2 * $summonCharacterData.collisionRadius + 1.999tiles) / 1tiles}"),
  ROW(CARD, "areaEffectObjectData", MEASURE_OBJECT, .rule = "with casts($area(areaEffectObjectData))"),
  ROW(CARD, "projectileData", MEASURE_OBJECT, .rule = "when $summonCharacterData; with casts($missile(projectileData));"
   "lacks \"its blast is taken to land as it is played\""),
  /* The length of the toss is the minDistance of both rolling spells in the tables that the overlay calls [F]. */
  ROW(CARD, "projectileData", .rule = "when $projectileData.radiusY; placing territory;"
   "with tosses($missile(projectileData), 3tiles)"),
  ROW(CARD, "projectileData", .rule = "with throws($missile(projectileData))"),
  ROW(CARD, .rule = "unless $summonCharacterData; kind spell"),

  /* ---- A unit's body ---- */
  ROW(UNIT, "hitpoints", MEASURE_HITPOINTS, .required = UNIT),
  ROW(UNIT, "collisionRadius", MEASURE_DISTANCE, .guess = "0.5tiles"),
  ROW(UNIT, "deployTime", MEASURE_TIME, .guess = "1s"),
  ROW(UNIT, .rule = "hitpoints $hitpoints; radius $collisionRadius; deploy_time $deployTime"),
  ROW(ROLE_TROOP, "mass", MEASURE_COUNT, .rule = "mass $mass"),
  ROW(ROLE_TROOP, .rule = "unless $self.mass + 1; mass 5;"
   "lacks \"the overlay gives no mass, so it is taken to weigh 5, to walk, and to yield to knockback\""),
  ROW(ROLE_TROOP, "jumpSpeed", MEASURE_SPEED),
  ROW(ROLE_TROOP, "jumpHeight", MEASURE_DISTANCE, .rule = "unless $dashDamage; uses $jumpHeight; speed $speed;"
   "with leaps($jumpSpeed)"),
  ROW(ROLE_TROOP, "speed", MEASURE_SPEED, .rule = "speed $speed; with walks"),
  ROW(UNIT, "shieldHitpoints", MEASURE_AMOUNT, .rule = "when $shieldHitpoints; with shielded($shieldHitpoints)"),
  ROW(UNIT, "lifeTime", MEASURE_TIME, .rule = "when $lifeTime; with decays($lifeTime)"),

  /* ---- A unit's attack ---- */
  ROW(UNIT, "projectileData", .rule = "damage $projectileData.damage; with shoots($shot(projectileData))"),
  ROW(UNIT, "multipleTargets", MEASURE_COUNT,
   .rule = "unless $projectileData; damage $damage; with forks($multipleTargets)"),
  ROW(UNIT, "areaDamageRadius", MEASURE_DISTANCE, .rule = "when $areaDamageRadius;"
   "unless $projectileData; unless $multipleTargets; damage $damage; with cleaves($areaDamageRadius)"),
  ROW(UNIT, "damage", MEASURE_AMOUNT, .rule = "when $damage; unless $projectileData; damage $damage; with melee"),
  ROW(UNIT, "kamikaze", MEASURE_FLAG,
   .rule = "when $kamikaze; unless $self.damage; damage 0; uses $damage; with attacks"),
  ROW(UNIT, "kamikaze", .rule = "when $kamikaze; uses $kamikaze; with kamikaze"),
  ROW(UNIT, "tidTarget", MEASURE_TARGETS, .guess = "on_ground"),
  ROW(UNIT, "range", MEASURE_DISTANCE, .guess = "0.5tiles"),
  ROW(UNIT, "sightRange", MEASURE_DISTANCE, .guess = "5.5tiles"),
  ROW(UNIT, "loadTime", MEASURE_TIME, .usual = "0"),
  ROW(UNIT, "hitSpeed", MEASURE_TIME),
  ROW(UNIT, .rule = "when $self.damage + 1; unless $hitSpeed; period 1s;"
   "lacks \"nothing gives hitSpeed, and 1s is a guess\""),
  ROW(UNIT, .rule = "when $self.damage + 1;"
   "hits $tidTarget; range $range; sight $sightRange; period $hitSpeed; load_time $loadTime; with targets"),
  ROW(UNIT, .rule = "unless $self.damage + 1; uses $hitSpeed $loadTime $sightRange"),
  ROW(UNIT, "variableDamage3", MEASURE_AMOUNT),
  ROW(UNIT, "variableDamage2", MEASURE_AMOUNT, .rule = "with ramps($variableDamage2, $variableDamage3, 2s)"),
  ROW(UNIT, "damageSpecial", MEASURE_AMOUNT),
  ROW(ROLE_TROOP, "chargeRange", MEASURE_HUNDREDTHS,
   .rule = "when $chargeRange; with charges($chargeRange, $damageSpecial)"),
  ROW(UNIT, "dashDamage", MEASURE_AMOUNT),
  ROW(UNIT, "dashMaxRange", MEASURE_DISTANCE),
  ROW(UNIT, "dashWindUp", MEASURE_TIME, .guess = "800ms"),
  ROW(ROLE_TROOP, "dashMinRange", MEASURE_DISTANCE, .rule = "when $jumpSpeed;"
   "with winds_up($dashMinRange, $dashMaxRange, $dashWindUp), dashes($jumpSpeed, $dashDamage, 100ms)"),
  ROW(UNIT, "buffOnDamageTime", MEASURE_TIME),
  ROW(UNIT, "buffOnDamageData", MEASURE_OBJECT,
   .rule = "unless $projectileData;" STUN("buffOnDamageData", "buffOnDamageTime")),
  ROW(UNIT, "buffOnDamageData", .rule = "unless $projectileData;" BUFF("buffOnDamageData", "buffOnDamageTime")),
  ROW(UNIT, "crownTowerDamagePercent", .rule = "unless $projectileData; with spares_towers($crownTowerDamagePercent)"),
  ROW(UNIT, "areaEffectOnHitData", MEASURE_OBJECT, .rule = "with hit_release($area(areaEffectOnHitData))"),

  /* ---- What a unit brings, and what it leaves ---- */
  ROW(UNIT, "spawnAreaObjectData", MEASURE_OBJECT, .rule = "with arrives_with($area(spawnAreaObjectData))"),
  ROW(UNIT, "spawnNumber", MEASURE_COUNT, .usual = "1"),
  ROW(UNIT, "spawnInterval", MEASURE_TIME, .usual = "0"),
  ROW(UNIT, "spawnPauseTime", MEASURE_TIME),
  ROW(UNIT, "spawnStartTime", MEASURE_TIME, .guess = "1"),
  ROW(UNIT, "spawnRadius", MEASURE_DISTANCE, .guess = "0"),
  ROW(UNIT, "spawnCharacterData", MEASURE_OBJECT, .rule = "when $spawnPauseTime and $spawnNumber; with spawner("
   "$unit(spawnCharacterData), $spawnNumber, $spawnRadius, $spawnStartTime, $spawnInterval, $spawnPauseTime)"),
  ROW(UNIT, "manaGenerateTimeMs", MEASURE_TIME),
  ROW(UNIT, "manaCollectAmount", MEASURE_COST, .rule = "when $manaGenerateTimeMs;"
   "with pumps(${$manaCollectAmount}elixir, $manaGenerateTimeMs)"),
  ROW(UNIT, "manaOnDeath", MEASURE_COST, .rule = "with death_elixir(${$manaOnDeath}elixir)"),
  ROW(UNIT, "deathDamage", MEASURE_AMOUNT, .rule = "when $deathDamage; with death_blast($burst())"),
  ROW(UNIT, "deathSpawnProjectileData", MEASURE_OBJECT, .rule = "with death_blast($blast(deathSpawnProjectileData))"),
  ROW(UNIT, "deathAreaEffectData", MEASURE_OBJECT, .rule = "with death_release($area(deathAreaEffectData))"),
  ROW(UNIT, "deathSpawnCount", MEASURE_COUNT, .usual = "1"),
  ROW(UNIT, "deathSpawnRadius", MEASURE_DISTANCE, .guess = "huddle"),
  ROW(UNIT, "deathSpawnDeployTime", MEASURE_TIME),
  ROW(UNIT, "deathSpawnCharacterData", MEASURE_OBJECT, .rule = IS_BOMB("deathSpawnCharacterData")
   "when $deathSpawnCount == 1; uses $deathSpawnCount; with death_release($bomb(deathSpawnCharacterData))"),
  ROW(UNIT, "deathSpawnCharacterData", .rule = "when $deathSpawnCount == 1; deathSpawnRadius = 0"),
  ROW(UNIT, "deathSpawnCharacterData", .rule = "when $deathSpawnDeployTime; with death_drop("
   "$unit(deathSpawnCharacterData), $deathSpawnCount, $deathSpawnRadius, $deathSpawnDeployTime)"),
  ROW(UNIT, "deathSpawnCharacterData", .rule = "when $deathSpawnCount;"
   "with death_spawn($unit(deathSpawnCharacterData), $deathSpawnCount, $deathSpawnRadius)"),

  /* ---- Bombs, and the blasts of the dying ---- */
  ROW(ROLE_BOMB, .rule = "uses $collisionRadius; with fused($deployTime)"),
  ROW(ROLE_BOMB, "tidTarget", .rule = "hits $tidTarget"),
  ROW(EXPLOSIVE, "deathDamageRadius", MEASURE_DISTANCE, .guess = "2tiles"),
  ROW(EXPLOSIVE, .rule = "damage $deathDamage; with splashes($deathDamageRadius)"),
  ROW(EXPLOSIVE, "deathPushBack", MEASURE_DISTANCE, .rule = "with knocks_back($deathPushBack)"),
  ROW(ROLE_BOMB, "deathSpawnCharacterData", .rule = "with unloads("
   "$unit(deathSpawnCharacterData), $deathSpawnCount, $deathSpawnRadius, $deathSpawnDeployTime)"),
  ROW(ROLE_BOMB, STING, .rule = "unless $deathDamage; unless $" STING ".hitSpeed;"
   "when $" STING ".onlyEnemies and $" STING ".hitsGround and $" STING ".hitsAir;"
   "uses $" STING ".onlyEnemies $" STING ".hitsGround $" STING ".hitsAir $" STING ".lifeDuration;"
   "damage $" STING ".damage; with splashes($" STING ".radius), releases($area(deathAreaEffectData))"),
  ROW(ROLE_BOMB, STING ".crownTowerDamagePercent",
   .rule = "when $self.releases; with spares_towers($" STING ".crownTowerDamagePercent)"),
  ROW(ROLE_BOMB, "deathAreaEffectData", .rule = "with releases($area(deathAreaEffectData))"),

  /* ---- Projectiles ---- */
  ROW(ROLE_SHOT | ROLE_MISSILE, "speed", .required = ROLE_SHOT | ROLE_MISSILE),
  ROW(ROLE_BLAST | ROLE_RAIN, .rule = "uses $speed"),
  ROW(CARD, "projectileWaves", MEASURE_COUNT),
  ROW(CARD, "projectileWaveInterval", MEASURE_TIME),
  ROW(CARD, "multipleProjectiles", MEASURE_COUNT),
  ROW(ROLE_MISSILE, "parent.projectileWaves", .rule = "when $parent.projectileWaves;"
   "with lobbed($speed), releases($rain())"),
  ROW(ROLE_RAIN, .rule = "uses $radius $parent.parent.multipleProjectiles; with pulses(1,"
   " $parent.parent.projectileWaveInterval, $parent.parent.projectileWaves), splashes($parent.parent.radius)"),
  ROW(PROJECTILE, "radiusY", MEASURE_DISTANCE),
  ROW(ROLE_MISSILE, "spawnProjectileData", MEASURE_OBJECT,
   .rule = "when $radiusY; with releases($blast(spawnProjectileData))"),
  ROW(ROLE_BLAST, "projectileRange", MEASURE_DISTANCE, .rule = "when $speed; with rolls("
   "$speed, $projectileRange, ($parent.radius, $parent.radiusY))"),
  ROW(ROLE_BLAST, "pushback", MEASURE_DISTANCE, .rule = "when $pushback and $parent.radiusY; with shoves($pushback)"),
  ROW(ROLE_SHOT, "projectileRange", .rule = "when $projectileRange < 10; uses $projectileRange $speed; with fused(1)"),
  ROW(ROLE_SHOT, "projectileRange", .rule = "when $speed; with pierces($speed, $projectileRange, $radius)"),
  ROW(PROJECTILE, "chainedHitRadius", MEASURE_DISTANCE, .guess = "4tiles"),
  ROW(ROLE_SHOT, "chainedHitCount", MEASURE_COUNT, .rule = "when $speed;"
   "with chains($speed, $chainedHitCount, $chainedHitRadius)"),
  ROW(ROLE_SHOT, "speed", .rule = "when $radius; with homing($speed); lacks \"it splashes, and is taken to home\""),
  ROW(ROLE_SHOT, "speed", .rule = "with homing($speed)"),
  ROW(ROLE_MISSILE, "speed", .rule = "with lobbed($speed)"),
  ROW(THROWN, "damage", .rule = "damage $damage"),
  ROW(THROWN, "radius", MEASURE_DISTANCE, .rule = "when $radius and $self.damage; with splashes($radius)"),
  ROW(THROWN, "radius", .rule = "when $radius and $targetBuffData; with splashes($radius)"),
  ROW(ROLE_SHOT, "radius", .rule = "when $radius; with splashes($radius)"),
  ROW(ROLE_SHOT, .rule = "when $self.homing; unless $self.splashes; with direct"),
  ROW(PROJECTILE, "tidTarget", .rule = "hits $tidTarget"),
  ROW(PROJECTILE, "pushback", .rule = "when $pushback; with knocks_back($pushback)"),
  ROW(PROJECTILE, "targetBuffData", MEASURE_OBJECT, .rule = STUN("targetBuffData", "buffTime")),
  ROW(PROJECTILE, "targetBuffData", .rule = BUFF("targetBuffData", "buffTime")),
  ROW(PROJECTILE, "deathSpawnData", MEASURE_OBJECT),
  ROW(PROJECTILE, "targetBuffData.deathSpawnData", .rule = "when $targetBuffData.deathSpawnCount == 1;"
   "uses $targetBuffData.deathSpawnCount; with curses($unit(targetBuffData.deathSpawnData), $buffTime)"),
  ROW(PROJECTILE, "spawnCharacterCount", MEASURE_COUNT, .usual = "1"),
  ROW(PROJECTILE, "spawnCharacterData", .rule = "when $spawnCharacterCount == 1; uses $spawnCharacterCount;"
   "with drops($unit(spawnCharacterData), 1, 0)"),
  ROW(PROJECTILE, "spawnCharacterData", .rule = "when $spawnCharacterCount == 3; uses $radius;"
   "with drops($unit(spawnCharacterData), $spawnCharacterCount, huddle)"),
  ROW(PROJECTILE, "spawnCharacterData", .rule = "when $spawnCharacterCount; lacks \"its formation is a guess\";"
   "with drops($unit(spawnCharacterData), $spawnCharacterCount, 1tiles)"),
  ROW(PROJECTILE, "spawnAreaEffectObjectData", MEASURE_OBJECT,
   .rule = "with releases($area(spawnAreaEffectObjectData))"),

  /* ---- Areas ---- */
  ROW(ROLE_AREA, "lifeDuration", MEASURE_TIME),
  ROW(ROLE_AREA, "hitSpeed", .rule = "when $hitSpeed and $lifeDuration;"
   "with pulses(1, $hitSpeed, ${($lifeDuration + $hitSpeed - 1) / $hitSpeed})"),
  ROW(ROLE_AREA, "lifeDuration", .rule = "unless $hitSpeed; uses $hitSpeed $lifeDuration; with fused(1)"),
  ROW(ROLE_AREA, .rule = "unless $self.pulses; unless $self.fused; with fused(1); lacks \"it is taken to act once\""),
  ROW(ROLE_AREA, "hitsGround", MEASURE_FLAG, .usual = "false"),
  ROW(ROLE_AREA, "hitsAir", MEASURE_FLAG, .usual = "false"),
  ROW(ROLE_AREA, .rule = "when $hitsGround and $hitsAir; uses $hitsGround $hitsAir; hits air_and_ground"),
  ROW(ROLE_AREA, .rule = "when $hitsGround; uses $hitsGround; hits on_ground"),
  ROW(ROLE_AREA, .rule = "when $hitsAir; uses $hitsAir; hits [air, leaping]"),
  ROW(ROLE_AREA, "onlyEnemies", MEASURE_FLAG, .usual = "false"),
  ROW(ROLE_AREA, "damage", .rule = "when $onlyEnemies and ($hitsGround or $hitsAir); damage $damage"),
  ROW(ROLE_AREA, "buffTime", MEASURE_TIME),
  ROW(ROLE_AREA, "buffData", MEASURE_OBJECT, .rule = STUN("buffData", "buffTime")),
  ROW(ROLE_AREA, "buffData", .rule = BUFF("buffData", "buffTime")),
  ROW(ROLE_AREA, "hitFrequency", MEASURE_TIME),
  ROW(ROLE_AREA, "damagePerSecond", MEASURE_AMOUNT),
  ROW(ROLE_AREA, "buffData.damagePerSecond", .rule = "unless $damage; when $onlyEnemies and $buffData.hitFrequency;"
   "damage ${$buffData.damagePerSecond * $buffData.hitFrequency / 1s};"
   "with lingers($buffData.hitFrequency, $buffTime)"),
  ROW(ROLE_AREA, "buffData.crownTowerDamagePercent", .rule = "when $self.lingers;"
   "with spares_towers($buffData.crownTowerDamagePercent)"),
  ROW(ROLE_AREA, "buildingDamagePercent", MEASURE_AMOUNT),
  ROW(ROLE_AREA, "buffData.buildingDamagePercent", .rule = "when $self.lingers;"
   "with batters($buffData.buildingDamagePercent)"),
  ROW(ROLE_AREA, "healPerSecond", MEASURE_AMOUNT),
  ROW(ROLE_AREA, "buffData.healPerSecond", .rule = "when $buffData.hitFrequency;"
   "with mends($buffData.healPerSecond, $buffData.hitFrequency, $buffTime)"),
  ROW(ROLE_AREA, "radius", .rule = "when $onlyEnemies and ($hitsGround or $hitsAir); uses $onlyEnemies;"
   "with splashes($radius)"),
  ROW(ROLE_AREA, "radius", .rule = "when $buffData and ($hitsGround or $hitsAir); with blesses($radius)"),

  /* ---- All forces ---- */
  ROW(ROLE_BOMB | PROJECTILE | ROLE_AREA, "crownTowerDamagePercent", MEASURE_CHANGE,
   .rule = "with spares_towers($crownTowerDamagePercent)"),
  ROW(ROLES_FORCE, .rule = "hits air_and_ground; damage 0"),

  /* ---- Buffs ---- */
  ROW(ROLE_BUFF, "speedMultiplier", MEASURE_MULTIPLIER, .usual = "100"),
  ROW(ROLE_BUFF, "hitSpeedMultiplier", MEASURE_MULTIPLIER, .usual = "100"),
  ROW(ROLE_BUFF, "spawnSpeedMultiplier", MEASURE_MULTIPLIER, .usual = "100"),
  ROW(ROLE_BUFF, .rule = "when $speedMultiplier != 100 or $hitSpeedMultiplier != 100 or $spawnSpeedMultiplier != 100;"
   "percent [$speedMultiplier, $hitSpeedMultiplier, $spawnSpeedMultiplier]"),

  /* ---- Fields that only the overlay's entries read ---- */
  ROW(NOWHERE, "abilityData", MEASURE_OBJECT),
  ROW(NOWHERE, "actionWhenUnitBuffedData", MEASURE_OBJECT),
  ROW(NOWHERE, "actionsData", MEASURE_LIST),
  ROW(NOWHERE, "activationSpawnCharacterData", MEASURE_OBJECT),
  ROW(NOWHERE, "activationSpawnDeployTime", MEASURE_TIME),
  ROW(NOWHERE, "attackCooldown", MEASURE_TIME),
  ROW(NOWHERE, "attackDelay", MEASURE_TIME),
  ROW(NOWHERE, "attackSequenceList", MEASURE_LIST),
  ROW(NOWHERE, "buffWhenNotAttackingData", MEASURE_OBJECT),
  ROW(NOWHERE, "buffWhenNotAttackingTime", MEASURE_TIME),
  ROW(NOWHERE, "cooldown", MEASURE_TIME),
  ROW(NOWHERE, "crownTowerDamagePerHit", MEASURE_AMOUNT),
  ROW(NOWHERE, "customFirstProjectileData", MEASURE_OBJECT),
  ROW(NOWHERE, "damageReduction", MEASURE_NONE),
  ROW(NOWHERE, "dashCount", MEASURE_COUNT),
  ROW(NOWHERE, "dashRange", MEASURE_DISTANCE),
  ROW(NOWHERE, "dashSecondaryRange", MEASURE_DISTANCE),
  ROW(NOWHERE, "detectionRadius", MEASURE_DISTANCE),
  ROW(NOWHERE, "firstHitDelay", MEASURE_TIME),
  ROW(NOWHERE, "healthPercentages", MEASURE_LIST),
  ROW(NOWHERE, "isMeleePushbackAll3", MEASURE_FLAG),
  ROW(NOWHERE, "minimumRange", MEASURE_DISTANCE),
  ROW(NOWHERE, "newCharacterDataData", MEASURE_OBJECT),
  ROW(NOWHERE, "onActivationAction", MEASURE_OBJECT),
  ROW(NOWHERE, "onActivationActionData", MEASURE_OBJECT),
  ROW(NOWHERE, "onHitActionData", MEASURE_OBJECT),
  ROW(NOWHERE, "onStartingAction", MEASURE_OBJECT),
  ROW(NOWHERE, "onStartingActionData", MEASURE_OBJECT),
  ROW(NOWHERE, "pingpongVisualTime", MEASURE_TIME),
  ROW(NOWHERE, "projectileSpecialData", MEASURE_OBJECT),
  ROW(NOWHERE, "reflectAttackCrownTowerDamage", MEASURE_AMOUNT),
  ROW(NOWHERE, "reflectedAttackBuffData", MEASURE_OBJECT),
  ROW(NOWHERE, "reflectedAttackBuffDuration", MEASURE_TIME),
  ROW(NOWHERE, "reflectedAttackDamage", MEASURE_AMOUNT),
  ROW(NOWHERE, "reflectedAttackRadius", MEASURE_DISTANCE),
  ROW(NOWHERE, "resurrectBaseCount", MEASURE_COUNT),
  ROW(NOWHERE, "spawnChain", MEASURE_COUNT),
  ROW(NOWHERE, "spawnClones", MEASURE_FLAG),
  ROW(NOWHERE, "spawnCount", MEASURE_COUNT),
  ROW(NOWHERE, "spawnDataData", MEASURE_OBJECT),
  ROW(NOWHERE, "spawnLimit", MEASURE_COUNT),
  ROW(NOWHERE, "spawnPathfindMorphData", MEASURE_OBJECT),
  ROW(NOWHERE, "spawnTime", MEASURE_TIME),
  ROW(NOWHERE, "specialLoadTime", MEASURE_TIME),
  ROW(NOWHERE, "specialMinRange", MEASURE_DISTANCE),
  ROW(NOWHERE, "specialRange", MEASURE_DISTANCE),
  ROW(NOWHERE, "subActionsData", MEASURE_LIST),
  ROW(NOWHERE, "summonCharacterLevelIndex", MEASURE_COUNT),
  {0},
};
// clang-format on

/* Names, art and sound. `attacksGround` says less than `tidTarget`, and `spellAsDeploy` only how a card is drawn. */
static const char COSMETIC[] =
    "name englishName id source rarity tribe unlockArena notVisible tid tidInfo tidType tidSpeed statsTags "
    "attacksGround spellAsDeploy iconFile highresImageFilename fileName exportName blueExportName redExportName "
    "prestigeSwf prestigeExportName2 prestigeExportName3 damageExportName deployBaseAnimExportName shadowExportName "
    "useAnimator scale shadowScaleX shadowScaleY shadowX shadowY shadowSkew healthBar projectileStartZ gravity effect "
    "damageEffect deathEffect moveEffect spawnEffect attackStartEffect hitEffect trailEffect mainEffectList "
    "reflectedAttackTargetedEffectSources";

const FieldRow *import_field(const char *key) {
  for (const FieldRow *row = import_fields; row->key || row->rule; row++) {
    if (row->key && (row->measure || (!row->rule && !row->required)) && ct_same(row->key, key)) {
      return row;
    }
  }
  return NULL;
}

/* A card's radius is that of the circle that aims it. Its evolution is reported as left out. */
bool import_is_cosmetic(const char *key, bool is_on_card) {
  return ct_is_one_of(ct_span(key), COSMETIC) || (is_on_card && ct_is_one_of(ct_span(key), "radius evolvedSpellsData"));
}
